#include "Bridge/Framework/Plugin.h"

#include "Bridge/TrackingJson/DetectorSetup.h"
#include "Core/Tracking/StandardFunctions.h"
#include "Modules/Tracking/TrackFinderModule.h"
#include "Modules/Tracking/TrackFitterModule.h"

BUNCHTRAIN_PLUGIN(registry) {
  bt::addStandardFunctions(registry.catalogs());
  registry.addSetup<bt::DetectorSetup>();
  registry.addModule<bt::TrackFinderModule>("TrackFinder", "Finds and fits tracks, from hits and seeds");
  registry.addModule<bt::TrackFitterModule>("TrackFitter", "Fits given lists of hits");
}
