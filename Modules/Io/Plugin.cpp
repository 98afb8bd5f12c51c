#include "Bridge/TrackingJson/DetectorSetup.h"
#include "Modules/Io/EventOrigin.h"
#include "Modules/Io/IoModules.h"

BUNCHTRAIN_PLUGIN(registry) {
  registry.addSetup<bt::DetectorSetup>();
  registry.addProduct<bt::EventOrigin>();
  bt::addCaloHitCsvWriter(registry);
  bt::addHdf5Source(registry);
  bt::addHdf5Writer(registry);
  bt::addHepMC3Source(registry);
  bt::addHepMC3Writer(registry);
  bt::addLheModules(registry);
  bt::addLheh5Modules(registry);
  bt::addMkFitSource(registry);
  bt::addMkFitWriter(registry);
  bt::addTrackCsvWriter(registry);
}
