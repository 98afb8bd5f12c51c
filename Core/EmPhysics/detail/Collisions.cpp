#include "Core/EmPhysics/detail/Collisions.h"

namespace bt::em::detail {
namespace {

double betheLoss(const Medium& medium, double energy, double threshold, bool positron) {
  const double tau = energy / mass;
  const double betaSquared = betaSquaredOf(energy);
  const double up = min(threshold, positron ? energy : energy / 2) / mass;
  double terms = log(2 * (tau + 2) * tau * up / square(medium.excitationEnergy / mass));
  if (positron) {
    const double y = 1 / (tau + 2);
    const double second = up * up / 2;
    const double third = up * up * up / 3;
    const double series = 3 * second + y * (up - third + y * (second - tau * third + second * second));
    terms -= betaSquared * (tau + 2 * up - y * series) / tau;
  } else {
    const double logLeft = log(1 - up / tau);
    terms += logLeft - 1 - betaSquared + tau / (tau - up) +
             (up * up / 2 + (2 * tau + 1) * logLeft) / square(tau + 1);
  }
  terms -= medium.densityEffect.delta(tau * (tau + 2));
  // The floor matters only for an excitation energy far above any element's; it keeps the range finite.
  return collisionUnit * medium.electronDensity * max(terms, 0.01) / betaSquared;
}

}  // namespace

double collisionLoss(const Medium& medium, double energy, double threshold, bool positron) {
  // The formula fails near the binding energies. Below, the loss follows Geant4's continuation.
  const double lowest = 0.25 * units::keV * sqrt(medium.meanZ);
  const double loss = betheLoss(medium, max(energy, lowest), threshold, positron);
  const double x = min(energy / lowest, 1.0);
  return loss * (x > 0.25 ? 1 / sqrt(x) : 1.4 * sqrt(x) / (0.1 + x));
}

double ionisationRate(const Medium& medium, double energy, double threshold, bool positron) {
  const double x = threshold / energy;
  if (x >= (positron ? 1 : 0.5)) {
    return 0;
  }
  const double gamma = energy / mass + 1;
  const double betaSquared = betaSquaredOf(energy);
  double integral = 0;
  if (positron) {
    const double y = 1 / (gamma + 1);
    const double z = 1 - 2 * y;
    integral = (1 / x - 1) / betaSquared + (2 - y * y) * log(x) + z * (3 + y * y) * (1 - x) -
               z * z * (1 + z) * (1 - x * x) / 2 + z * z * z * (1 - x * x * x) / 3;
  } else {
    const double exchange = (2 * gamma - 1) / (gamma * gamma);
    integral = ((1 - exchange) * (0.5 - x) + 1 / x - 1 / (1 - x) - exchange * log((1 - x) / x)) / betaSquared;
  }
  return collisionUnit * medium.electronDensity * max(integral, 0.0) / energy;
}

double annihilationRate(const Medium& medium, double energy) {
  const double gamma = energy / mass + 1;
  const double betaGamma = sqrt(momentumSquaredOf(energy)) / mass;
  const double terms = (gamma * gamma + 4 * gamma + 1) * log(gamma + betaGamma) - (gamma + 3) * betaGamma;
  return pi<double> * square(constants::electronRadius / betaGamma) * medium.electronDensity * terms /
         (gamma + 1);
}

}  // namespace bt::em::detail
