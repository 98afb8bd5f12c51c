#include "Core/Hadronisation/ClusterConfig.h"

#include "Core/Base/Error.h"
#include "Core/Compute/Math.h"
#include "Core/Hadronisation/detail/Flavours.h"

namespace bt {
namespace {

/// The chance that a draw with a light quark gives two clusters that fit, for the lightest that splits.
double fissionChance(const ClusterConfig& config, int triplet, int antitriplet) {
  const double mass = detail::fissionMass(config, triplet, antitriplet);
  const double first = detail::constituentMass(config, triplet);
  const double second = detail::constituentMass(config, antitriplet);
  const double popped = config.masses.light;
  const double power = detail::familyOf(config, triplet, antitriplet).splitPower;
  const auto chanceBelow = [&](double clusterMass, double end) {
    return pow((clusterMass - end) / (mass - end - popped), power);
  };

  constexpr int steps = 16;
  const double step = (mass - first - second - 2 * popped) / steps;
  double chance = 0;
  for (int i = 0; i < steps && step > 0; ++i) {
    const double from = first + popped + i * step;
    chance += (chanceBelow(from + step, first) - chanceBelow(from, first)) *
              (chanceBelow(mass - from - step / 2, second) - chanceBelow(second + popped, second));
  }
  return chance;
}

const char* familyName(const ClusterConfig& config, const ClusterConfig::Family& family) {
  return &family == &config.light ? "light" : &family == &config.charm ? "charm" : "bottom";
}

}  // namespace

void check(const ClusterConfig& config) {
  if (!(config.masses.light > 0) || !(config.masses.strange >= config.masses.light)) {
    throw InputError("the light constituent mass must be above 0, and the strange one no less");
  }
  if (!(config.masses.gluon >= 2 * config.masses.light)) {
    throw InputError(concat("a gluon of ", config.masses.gluon, " GeV cannot split into two quarks of ",
                            config.masses.light, " GeV; raise masses.gluon"));
  }
  constexpr double leastChance = 0.002;
  for (int triplet = 0; triplet < detail::endFlavours; ++triplet) {
    for (int antitriplet = 0; antitriplet <= triplet; ++antitriplet) {
      if (!(fissionChance(config, triplet, antitriplet) >= leastChance)) {
        const char* family = familyName(config, detail::familyOf(config, triplet, antitriplet));
        throw InputError(concat("fission would never end: a ", family, " cluster of ",
                                detail::fissionMass(config, triplet, antitriplet),
                                " GeV, with constituents of ", detail::constituentMass(config, triplet),
                                " and ", detail::constituentMass(config, antitriplet),
                                " GeV, must split but has next to no room to; raise ", family,
                                ".max_mass or lower ", family, ".power"));
      }
    }
  }
}

}  // namespace bt
