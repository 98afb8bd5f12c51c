#include "Bridge/Framework/Plugin.h"

#include "Modules/TrackSelection/ChainModules.h"
#include "Modules/TrackSelection/FinalFitModule.h"
#include "Modules/TrackSelection/TrackSelectorModule.h"

BUNCHTRAIN_PLUGIN(registry) {
  registry.addSetup<bt::DetectorSetup>();
  registry.addProduct<bt::TrackFeatures>();
  registry.addModule<bt::HitMaskerModule>("HitMasker", "Marks the hits that tracks have used");
  registry.addModule<bt::FinalFitModule>("FinalFit", "Fits tracks to their perigee, and rejects outliers");
  registry.addModule<bt::TrackSelectorModule>("TrackSelector", "Keeps tracks by cuts and boosted trees");
  registry.addModule<bt::TrackMergerModule>("TrackMerger", "Joins the tracks of iterations, less duplicates");
}
