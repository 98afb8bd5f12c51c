#include "Bridge/TrackingJson/DetectorSetup.h"
#include "Modules/Io/IoModules.h"

BUNCHTRAIN_PLUGIN(registry) {
  registry.addSetup<bt::DetectorSetup>();
  bt::addMkFitSource(registry);
  bt::addMkFitWriter(registry);
  bt::addTrackCsvWriter(registry);
}
