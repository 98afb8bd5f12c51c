#include "Bridge/Framework/Plugin.h"

#include "Experiment/CmsFunctions/CmsFunctions.h"

BUNCHTRAIN_PLUGIN(registry) {
  bt::addCmsFunctions(registry.catalogs());
}
