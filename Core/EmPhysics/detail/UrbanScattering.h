#pragma once

// Urban's model of multiple scattering (CERN-OPEN-2006-077; Geant4 Physics Reference Manual, "Multiple
// scattering"), with the parameters of Geant4 11.4. It is written in versines, which keep their digits in
// float.

#include "Core/EmPhysics/EmView.h"
#include "Core/EmPhysics/detail/Numerics.h"
#include "Core/EmPhysics/detail/Turning.h"

namespace bt::em::detail {

/// The mean advance along the initial direction on a path over which the transport length falls linearly,
/// by the share `shrinking` per mm. With g the integral of lambda(0) / lambda, the advance is
/// (1 - exp(-k g)) / k, where k = shrinking + 1 / lambda(0).
template <RealLane Real>
BT_KERNEL Real geometricLength(Real path, Real transportLength, Real shrinking) {
  const Real weighted = path * logRatio(shrinking * path);
  return min(weighted * expRatio((shrinking + 1.0F / transportLength) * weighted), path);
}

/// The inverse of geometricLength.
template <RealLane Real>
BT_KERNEL Real trueLength(Real advance, Real transportLength, Real shrinking) {
  const Real weighted = advance * logRatio((shrinking + 1.0F / transportLength) * advance);
  return max(weighted * expRatio(shrinking * weighted), advance);
}

/// The step below which scattering is no longer multiple, from the ratio of elastic to transport length.
template <RealLane Real>
BT_KERNEL Real shortestStep(Real energy, Real transportLength, const Quad<Real>& limit) {
  const Real mev = energy * 1e3F;
  const Real step = limit.d * transportLength / fma(mev, fma(mev, limit.c, limit.b), 0.002F);
  return step * min(fma(mev, 100.0F, 0.5F), 1.0F);
}

/// A path and the lepton at its two ends.
template <class Real>
struct Passage {
  Real path;
  Real energy, endEnergy;
  Real transportLength, endTransportLength;
};

/// The width of the angle's core: Highland's formula, corrected for the material and for a positron.
template <RealLane Real>
BT_KERNEL Real coreWidth(const EmView& view, const Lepton<Real>& lepton, const Passage<Real>& passage,
                         Real shortest, const Quad<Real>& core) {
  const Real start = passage.energy;
  const Real end = passage.endEnergy;
  const Real length = max(passage.path, shortest);
  Real thickness = length * core.c;
  if (any(lepton.positron)) {
    thickness *= interpolate<LeptonGrid>(view.leptonRates, lepton.row(), sqrt(start * end)).d;
  }
  const Real inverseBetaPSquared = (start + electronMass) * (end + electronMass) /
                                   (start * (start + 2 * electronMass) * (end * (end + 2 * electronMass)));
  return 0.0136F * sqrt(thickness * (passage.path / length) * inverseBetaPSquared) *
         fma(quickLog(thickness), core.b, core.a);
}

/// The versine of the deflection: an exponential core, a power-law tail and an isotropic rest, mixed so that
/// the mean cosine is exp(-tau). After a long path it is a power of (1 + cos) with two right moments.
template <RealLane Real>
BT_KERNEL Real sampleUrbanVersine(const EmView& view, const Lepton<Real>& lepton,
                                  const Passage<Real>& passage, Real shortestLimit, Real pick, Real uniform) {
  const auto constants = recordsAt(view.constants, lepton.row());
  const Quad<Real> core = constants.floats(LeptonConstants::coreQuad);
  const Quad<Real> tail = constants.floats(LeptonConstants::tailQuad);
  const Real meanTransport =
      passage.transportLength / logRatio(1.0F - passage.endTransportLength / passage.transportLength);
  const Real tau = passage.path / meanTransport;
  const Real meanVersine = tau * expRatio(tau);
  const Real shortest = clamp(shortestLimit, 1e-7F, 1.0F);
  const Real width = coreWidth(view, lepton, passage, shortest, core);
  const Real widthSquared = width * width;
  const Real x = widthSquared * fma(widthSquared, fma(widthSquared, 1.0F / 360, -1.0F / 12), 1.0F);

  // The tail starts at a versine of xi x, and falls with the power xi.
  const Real root = quickExp(
      quickLog(select(passage.path > shortest, tau, shortest / passage.transportLength)) * (1.0F / 6));
  Real xi =
      max(fma(root, fma(root, tail.c, tail.b), fma(quickLog(meanTransport * core.c), tail.d, tail.a)), 1.9F);
  xi = select(abs(xi - 2.0F) < 0.002F, 2.002F, xi);
  const Real beyondCore = quickExp(-xi);
  const Real withinCore = 1.0F - beyondCore;
  const Real beyondTail = quickExp((xi - 1.0F) * quickLog(0.5F * xi * x));
  const Real withinTail = 1.0F - beyondTail;
  const Real coreMean = x * fma(-xi, beyondCore, withinCore) / withinCore;
  const Real tailMean = fma(xi, x, -2.0F * beyondTail) * (xi - 1.0F) / ((xi - 2.0F) * withinTail);
  const Real coreWeight = (xi - 1.0F) * withinCore;
  const Real coreShare = coreWeight / fma(xi * beyondCore, withinTail, coreWeight);
  const Real mixedMean = between(tailMean, coreMean, coreShare);
  Real isotropicShare = max((meanVersine - mixedMean) / (1.0F - mixedMean), 0.0F);
  const auto inCore = pick < between(isotropicShare, Real{1}, coreShare);

  const auto longPath = passage.endEnergy < 0.5F * passage.energy || width > pi<float> / 6 ||
                        coreMean >= fma(meanVersine, 0.999F, 0.001F);
  const Real logarithm = quickLog(
      select(longPath, uniform,
             select(inCore, fma(uniform, withinCore, beyondCore), fma(uniform, withinTail, beyondTail))));
  Real versine = x * select(inCore, -logarithm, xi * quickExp(logarithm / (1.0F - xi)));
  if (any(longPath)) {
    const Real fall = 1.5F * tau * expRatio(1.5F * tau);
    const Real power = 4.0F / fall - 3.0F;
    const Real exponent = -logarithm / (power + 1.0F);
    versine = select(longPath, 2.0F * exponent * expRatio(exponent), versine);
    isotropicShare = select(longPath, fma(2.0F / power, meanVersine - 1.0F, meanVersine), isotropicShare);
  }
  versine = select(pick < isotropicShare || tau >= 8.0F, 2.0F * uniform, versine);
  return select(tau >= 1e-16F && (longPath || widthSquared >= 1e-16F), clamp(versine, 0.0F, 2.0F), 0.0F);
}

/// The lateral shift has a fixed length, and an azimuth that falls off exponentially from the deflection's.
template <RealLane Real>
BT_KERNEL Deflection<Real> withUrbanShift(Real versine, Real shift, Real uniform) {
  constexpr float slope = 2.16F;
  constexpr float withinHalfTurn = 0.99887F;  // 1 - quickExp(-pi slope)
  const Real signedUniform = fma(uniform, 2.0F, -1.0F);
  const Real angle = quickLog(fma(abs(signedUniform), -withinHalfTurn, 1.0F)) * (1 / slope);
  const SinCos<Real> azimuth = quickSinCos(copySign(angle, signedUniform));
  return {versine, shift * azimuth.cos, shift * azimuth.sin};
}

}  // namespace bt::em::detail
