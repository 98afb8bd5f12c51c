#include "Bridge/Framework/Plugin.h"

#include "Modules/Seeding/SeedFinderModule.h"

BUNCHTRAIN_PLUGIN(registry) {
  registry.addModule<bt::SeedFinderModule>("SeedFinder",
                                           "Finds triplets and quadruplets of hits, and fits them");
}
