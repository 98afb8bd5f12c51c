#include "Bridge/Framework/Plugin.h"

#include "Modules/Transport/BeamGun.h"
#include "Modules/Transport/EmTransport.h"

BUNCHTRAIN_PLUGIN(registry) {
  registry.addSetup<bt::GeometrySetup>();
  registry.addSetup<bt::FieldSetup>();
  registry.addProduct<bt::CaloHits>();
  registry.addProduct<bt::Escapes>();
  registry.addProduct<bt::EnergySums>();
  registry.addModule<bt::BeamGun>("BeamGun", "Shoots electrons, positrons or photons from one point");
  registry.addModule<bt::EmTransport>(
      "EmTransport", "Follows electrons, positrons and photons through the geometry, and makes hits");
}
