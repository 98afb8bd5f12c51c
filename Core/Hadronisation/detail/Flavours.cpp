#include "Core/Hadronisation/detail/Flavours.h"

#include "Core/Compute/Math.h"

namespace bt::detail {

double constituentMass(const ClusterConfig& config, int flavour) {
  const ClusterConfig::Masses& masses = config.masses;
  const double ofQuark[] = {masses.light, masses.light, masses.strange, masses.charm, masses.bottom};
  if (isDiquarkFlavour(flavour)) {
    return ofQuark[quarksOf(flavour).heavier] + ofQuark[quarksOf(flavour).lighter];
  }
  return flavour == gluonFlavour ? masses.gluon : ofQuark[flavour];
}

const ClusterConfig::Family& familyOf(const ClusterConfig& config, int triplet, int antitriplet) {
  if (triplet == bottomFlavour || antitriplet == bottomFlavour) {
    return config.bottom;
  }
  return triplet == charmFlavour || antitriplet == charmFlavour ? config.charm : config.light;
}

double fissionMass(const ClusterConfig& config, int triplet, int antitriplet) {
  const ClusterConfig::Family& family = familyOf(config, triplet, antitriplet);
  const double constituents = constituentMass(config, triplet) + constituentMass(config, antitriplet);
  return pow(pow(family.maxMass, family.power) + pow(constituents, family.power), 1 / family.power);
}

double vacuumWeight(const ClusterConfig& config, int flavour, double strangeWeight) {
  if (!isDiquarkFlavour(flavour)) {
    return flavour < strangeFlavour ? 1 : flavour == strangeFlavour ? strangeWeight : 0;
  }
  const auto [heavier, lighter] = quarksOf(flavour);
  const auto ofQuark = [&](int quark) { return quark == strangeFlavour ? config.strangeWeights.diquark : 1; };
  if (heavier < strangeFlavour && heavier != lighter) {
    // Without isospin the two states are one, and share its weight.
    return !config.baryonIsospin ? 0.5 : flavour == isoscalarUd ? config.diquarkWeights.isoscalar : 1;
  }
  return ofQuark(heavier) * ofQuark(lighter);
}

}  // namespace bt::detail
