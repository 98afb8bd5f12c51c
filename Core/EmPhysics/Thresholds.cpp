#include "Core/EmPhysics/Thresholds.h"

#include "Core/Base/Error.h"
#include "Core/EmPhysics/detail/Medium.h"

namespace bt::em {
namespace {

using namespace detail;
using units::keV;
using units::MeV;

/// The sum of the photoelectric, Compton and pair cross sections of one atom, in four smooth pieces.
class RoughAbsorption {
public:
  explicit RoughAbsorption(double z)
      : z_{z},
        logZ_{log(z)},
        logLow_{log(200 * keV) - 7.355 / sqrt(z)},
        logMinimum_{log((0.552 + 218.5 / z + 557.17 / (z * z)) * MeV)},
        atMiddle_{(0.2651 + logZ_ * (-0.1501 + 0.02283 * logZ_)) * z * z},
        atMinimum_{(0.01239 + logZ_ * (0.005585 - 0.000923 * logZ_)) * z * sqrt(z)} {}

  double barns(double logEnergy) const {
    if (logEnergy < logLow_) {
      const double atLow = barns(logLow_);
      const double logKev = log(keV);
      return atLow * exp(log(300 * z_ * z_ / atLow) * min((logLow_ - logEnergy) / (logLow_ - logKev), 1.0));
    }
    if (logEnergy < logMiddle_) {
      return atMiddle_ * exp(0.042 * z_ * square(logMiddle_ - logEnergy));
    }
    if (logEnergy < logMinimum_) {
      const double way = (logMinimum_ - logEnergy) / (logMinimum_ - logMiddle_);
      return atMinimum_ * exp(log(atMiddle_ / atMinimum_) * way * way);
    }
    const double rise = (7.55e-5 - 0.0542e-5 * z_) * z_ * z_ * z_;
    return atMinimum_ + rise * (logEnergy - logMinimum_) / (log(100 * MeV) - logMinimum_);
  }

private:
  double z_, logZ_, logLow_, logMinimum_, atMiddle_, atMinimum_;
  double logMiddle_ = log(200 * keV);
};

/// An electron's loss per atom and mm^2: Bethe's formula without the density effect, and a tenth of a rough
/// radiative loss.
double roughLoss(double z, double energy) {
  constexpr double lowest = 10 * keV;
  const double tau = max(energy, lowest) / mass;
  const double betaSquared = betaSquaredOf(tau * mass);
  const double logExcitation = log(16 * units::eV / mass) + 0.9 * log(z);
  const double collisions = log(tau * tau * (tau + 2)) - 2 * logExcitation + 1 - betaSquared +
                            (0.5 + 0.25 * tau * tau - (1 + 2 * tau) * std::numbers::ln2) / square(tau + 1);
  const double unit = collisionUnit * z / betaSquared;
  if (energy < lowest) {
    return unit * collisions * sqrt(lowest / energy);
  }
  return unit * (collisions + 0.1 * (z + 1) * (0.02 - 5.7e-5 * z) * (1 + 0.072 * log(energy)) * tau);
}

/// Where `rangeAt` first reaches the cut. It is called for rising energies, 50 to a decade.
template <class RangeAt>
double energyOfRange(double cut, RangeAt rangeAt) {
  constexpr int steps = 350;
  const double logStep = log(highestThreshold / lowestThreshold) / steps;
  double lastEnergy = lowestThreshold;
  double lastRange = rangeAt(lastEnergy);
  for (int step = 1; step < steps && lastRange < cut; ++step) {
    const double energy = lowestThreshold * exp(step * logStep);
    const double range = rangeAt(energy);
    if (range >= cut) {
      return lastEnergy + (energy - lastEnergy) * (cut - lastRange) / (range - lastRange);
    }
    lastEnergy = energy;
    lastRange = range;
  }
  return lastRange < cut ? highestThreshold : lowestThreshold;
}

/// A photon's range is five absorption lengths.
double photonThreshold(const Medium& medium, double cut) {
  std::vector<RoughAbsorption> absorption;
  absorption.reserve(medium.atoms.size());
  for (const Atoms& atoms : medium.atoms) {
    absorption.emplace_back(round(atoms.z));
  }
  return energyOfRange(cut, [&](double energy) {
    double rate = 0;
    for (std::size_t i = 0; i < absorption.size(); ++i) {
      rate += medium.atoms[i].density * absorption[i].barns(log(energy)) * barn;
    }
    return 5 / rate;
  });
}

double electronThreshold(const Medium& medium, double cut, double density) {
  double range = 0;
  double lastEnergy = 0;
  double lastLoss = 0;
  const double threshold = energyOfRange(cut, [&](double energy) {
    const double loss = medium.sum([&](const Atoms& atoms) { return roughLoss(round(atoms.z), energy); });
    range += 2 * (energy - lastEnergy) / (loss + lastLoss);
    lastEnergy = energy;
    lastLoss = loss;
    return range;
  });
  // Thin layers get a lower one. The constant is in mm g/cm^3.
  const double softness = 1 - threshold / (30 * keV);
  return softness > 0 ? max(threshold / (1 + softness * 0.025 / (cut * density)), lowestThreshold)
                      : threshold;
}

}  // namespace

Thresholds thresholdsFor(const Material& material, const RangeCuts& cuts) {
  for (const double cut : {cuts.photon, cuts.electron}) {
    if (!(cut >= 0)) {
      throw InputError{concat("material '", material.name, "': a production cut is ", cut, " mm")};
    }
  }
  const Medium medium{material};
  return {photonThreshold(medium, cuts.photon), electronThreshold(medium, cuts.electron, material.density)};
}

}  // namespace bt::em
