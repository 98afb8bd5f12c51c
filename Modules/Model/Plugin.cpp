#include "Bridge/Framework/Plugin.h"
#include "Bridge/ModelJson/ModelSetup.h"

BUNCHTRAIN_PLUGIN(registry) {
  registry.addSetup<bt::ModelSetup>();
}
