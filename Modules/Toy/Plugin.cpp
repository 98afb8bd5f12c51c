#include "Bridge/Framework/Plugin.h"

#include "Experiment/Toy/Toy.h"

BUNCHTRAIN_PLUGIN(registry) {
  bt::addToyDetectors(registry.catalogs());
}
