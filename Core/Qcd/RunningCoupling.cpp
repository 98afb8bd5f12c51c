#include "Core/Qcd/RunningCoupling.h"

#include "Core/Base/Error.h"
#include "Core/Compute/Math.h"

namespace bt {

RunningCoupling::RunningCoupling(const CouplingConfig& config) : config_{config} {
  if (!(config.alphaS > 0) || !(config.alphaS <= config.largest) || !(isFinite(config.largest))) {
    throw InputError(concat("alpha_s is ", config.alphaS,
                            ", but must be above 0 and at most its largest value, ", config.largest));
  }
  if (config.loops < 0 || config.loops > 2) {
    throw InputError(concat("the coupling runs with 0, 1 or 2 loops, not ", config.loops));
  }
  const bool rising = 0 < config.charmThreshold && config.charmThreshold <= config.bottomThreshold &&
                      config.bottomThreshold <= qcd::zMass && qcd::zMass <= config.topThreshold;
  if (!rising) {
    throw InputError(concat("the coupling's thresholds are ", config.charmThreshold, ", ",
                            config.bottomThreshold, " and ", config.topThreshold,
                            " GeV, but need 0 < charm <= bottom <= Z mass <= top"));
  }
  auto& [three, four, five, six] = anchors_;
  five = {qcd::zMass, config.alphaS};
  six = {config.topThreshold, runFrom(five, 5, config.topThreshold)};
  four = {config.bottomThreshold, runFrom(five, 5, config.bottomThreshold)};
  three = {config.charmThreshold, runFrom(four, 4, config.charmThreshold)};
}

int RunningCoupling::flavoursAt(double scale) const {
  return 3 + oneIf<int>(scale > config_.charmThreshold) + oneIf<int>(scale > config_.bottomThreshold) +
         oneIf<int>(scale > config_.topThreshold);
}

double RunningCoupling::at(double scale) const {
  const int flavours = flavoursAt(scale);
  return runFrom(anchors_[flavours - 3], flavours, scale);
}

double RunningCoupling::cmwAt(double scale) const {
  const double soft = qcd::cA * (67.0 / 18 - square(pi<double>) / 6) - 10.0 / 9 * qcd::tR * flavoursAt(scale);
  const double alphaS = at(scale);
  return min(alphaS * (1 + soft * alphaS / (2 * pi<double>)), config_.largest);
}

// With u = 1 / alpha_s, du / d log(scale^2) = b0 + b1 / u.
double RunningCoupling::runFrom(const Anchor& anchor, int flavours, double scale) const {
  if (config_.loops == 0) {
    return anchor.alphaS;
  }
  const double b0 = (33 - 2 * flavours) / (12 * pi<double>);
  const double b1 = config_.loops == 2 ? (153 - 19 * flavours) / (24 * square(pi<double>)) : 0;
  const double start = 1 / anchor.alphaS;
  const auto distanceTo = [&](double u) {
    return (u - start) / b0 - b1 / square(b0) * log((b0 * u + b1) / (b0 * start + b1));
  };
  const double distance = 2 * log(scale / anchor.scale);
  if (distance <= distanceTo(1 / config_.largest)) {
    return config_.largest;
  }
  // Newton's method falls steadily to the root of a convex function.
  double u = start + distance * (b0 + b1 / start);
  double step = u;
  for (int round = 0; round < 50 && step > 1e-9 * u; ++round) {
    step = (distanceTo(u) - distance) * (b0 + b1 / u);
    u -= step;
  }
  return 1 / u;
}

}  // namespace bt
