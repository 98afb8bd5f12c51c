#include "Bridge/Framework/Plugin.h"

#include "Experiment/Cms/Cms.h"

BUNCHTRAIN_PLUGIN(registry) {
  bt::addCmsDetectors(registry.catalogs());
}
