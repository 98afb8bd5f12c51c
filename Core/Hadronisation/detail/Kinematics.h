#pragma once

#include "Core/Hadronisation/detail/State.h"

namespace bt::detail {

/// A direction from exp(concentration * cos theta), about the z axis.
template <RealLane Real>
BT_KERNEL ThreeVector<Real> alignedDirection(Real concentration, Real forCosine, Real forAzimuth) {
  // 1 - cos theta, since the cosine may be too close to 1 for a float.
  const Real safe = max(concentration, Real{0.01F});
  const Real aligned = -log(fma(forCosine, exp(Real{-2} * safe) - Real{1}, Real{1})) / safe;
  const Real versine = clamp(select(concentration < safe, forCosine + forCosine, aligned), Real{0}, Real{2});
  const Real sine = sqrt(versine * (Real{2} - versine));
  const SinCos<Real> azimuth = sinCos(forAzimuth * (2 * pi<float>));
  return {sine * azimuth.cos, sine * azimuth.sin, Real{1} - versine};
}

/// The lab momentum of the first product of a two-body decay, which takes `heading` in the rest frame.
template <RealLane Real>
BT_KERNEL ThreeVector<Real> firstProduct(const FourVector<Real>& parent, Real mass,
                                         const ThreeVector<Real>& heading, Real first, Real second) {
  const Real momentum = twoBodyMomentum(mass, first, second);
  const FourVector<Real> atRest{sqrt(fma(momentum, momentum, first * first)),
                                (momentum / length(heading)) * heading};
  return fromRestFrame(atRest, parent, mass).p;
}

/// The same for a cluster, with a direction about its axis.
template <RealLane Real>
BT_KERNEL ThreeVector<Real> firstProductAbout(const ThreeVector<Real>& momentum, Real mass,
                                              const ThreeVector<Real>& axis, const ThreeVector<Real>& local,
                                              Real first, Real second) {
  const FourVector<Real> parent = onShell(momentum, mass);
  const ThreeVector<Real> along = unit(toRestFrame(FourVector<Real>{length(axis), axis}, parent, mass).p);
  const Transverse<Real> frame{along};
  const ThreeVector<Real> heading =
      addScaled(local.x, frame.first, addScaled(local.y, frame.second, local.z * along));
  return firstProduct(parent, mass, heading, first, second);
}

/// Gives the members of a system new masses, and scales their momenta in its rest frame by one factor so that
/// its four-momentum stays. `each(f)` calls f(index) for the members. False if the masses do not fit.
template <class Each, class NewMass>
BT_KERNEL bool reshuffle(const VectorColumns& momenta, Span<double> masses, Each each, NewMass newMass) {
  FourVector<double> total{};
  double needed = 0;
  each([&](int i) {
    total = total + onShell(momenta.at(i), masses[i]);
    needed += newMass(i);
  });
  const double mass = sqrt(dot(total, total));
  if (!(needed < mass * (1 - 1e-7))) {
    return false;
  }
  const bool moving = dot(total.p, total.p) > 1e-24 * mass * mass;
  each([&](int i) {
    if (moving) {
      momenta.set(i, toRestFrame(onShell(momenta.at(i), masses[i]), total, mass).p);
    }
    masses[i] = newMass(i);
  });

  // The sum of the energies is convex in the factor. Halley's steps cube the error, so a last step of 1e-5
  // needs no check.
  double factor = 1;
  bool converged = false;
  for (int step = 0; step < 60 && !converged; ++step) {
    double excess = -mass;
    double slope = 0;
    double curvature = 0;
    each([&](int i) {
      const double squared = dot(momenta.at(i), momenta.at(i));
      const double energy = sqrt(fma(factor * factor, squared, square(masses[i])));
      const double inverse = 1 / max(energy, 1e-30);
      excess += energy;
      slope += factor * squared * inverse;
      curvature += squared * inverse * square(masses[i] * inverse);
    });
    if (!(slope > 1e-12 * mass)) {
      return false;  // all are at rest, so there is no direction in which to share out the energy
    }
    const double newton = excess / slope;
    const double change = min(newton / clamp(1 - newton * curvature / (2 * slope), 0.5, 2.0), 0.9 * factor);
    factor -= change;
    converged = abs(change) < 1e-5 * factor;
  }
  each([&](int i) {
    const ThreeVector<double> scaled = factor * momenta.at(i);
    momenta.set(i, moving ? fromRestFrame(onShell(scaled, masses[i]), total, mass).p : scaled);
  });
  return converged;
}

}  // namespace bt::detail
