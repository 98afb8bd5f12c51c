#pragma once

// One-dimensional maps from the unit interval. `slope` is that of the inverse: the density of flat numbers.
// All but the last work on floats.

#include "Core/Compute/Math.h"

namespace bt::detail {

template <class Real>
struct Preimage {
  Real point, slope;
};

/// Flat in log(value + offset).
template <class Real>
struct LogMap {
  Real offset, start, range;

  BT_KERNEL static LogMap between(Real low, Real high, Real offset) {
    return {offset, low + offset, log((high + offset) / (low + offset))};
  }

  BT_KERNEL Real at(Real point) const { return fma(start, exp(point * range), -offset); }
  BT_KERNEL Preimage<Real> invert(Real value) const {
    const Real shifted = value + offset;
    const Real slope = 1.0F / (shifted * range);
    return {log(shifted / start) * (slope * shifted), slope};
  }
};

/// Flat in 1 / sqrt(value + offset), for steep spectra.
template <class Real>
struct RootMap {
  Real offset, start, range;

  BT_KERNEL static RootMap between(Real low, Real high, Real offset) {
    const Real start = 1.0F / sqrt(low + offset);
    return {offset, start, start - 1.0F / sqrt(high + offset)};
  }

  BT_KERNEL Real at(Real point) const {
    return max(1.0F / square(fma(-point, range, start)) - offset, Real{0});
  }
  BT_KERNEL Preimage<Real> invert(Real value) const {
    const Real root = 1.0F / sqrt(value + offset);
    const Real perRange = 1.0F / range;
    return {(start - root) * perRange, 0.5F * perRange * root * root * root};
  }
};

/// A difference of rapidities, with half of the points within about `core` of 0.
struct RapidityMap {
  static constexpr float core = 4;
  float pole = 0;  ///< 1 - core / largest difference

  template <class Real>
  BT_KERNEL Real at(Real point) const {
    const Real centred = fma(point, Real{2}, Real{-1});
    return core * centred / fma(abs(centred), Real{-pole}, Real{1});
  }
  template <class Real>
  BT_KERNEL Preimage<Real> invert(Real difference) const {
    const Real inverse = 1.0F / fma(abs(difference), Real{pole}, Real{core});
    return {fma(difference * inverse, Real{0.5F}, Real{0.5F}), (0.5F * core) * inverse * inverse};
  }
};

/// The squared mass of a lepton pair: flat in its logarithm where the photon rules, and then in
/// asinh((m^2 - M^2) / (M Gamma)). There a Breit-Wigner is the smooth 1 / cosh, which the grid learns, and
/// the far tails keep enough knots for cuts and biases that select them.
struct ResonanceMap {
  double photonShare = 0;
  double photonStart = 1, photonRange = 0;
  double mass2 = 0, massWidth = 0;
  double resonanceStart = 0, resonanceRange = 0;

  template <class Real>
  struct Image {
    Real mass2, jacobian;
  };

  template <class Real>
  BT_KERNEL Image<Real> at(Real point) const {
    Image<Real> image{Real{0}, Real{0}};
    if (photonShare < 1) {
      const double stretch = resonanceRange / (1 - photonShare);
      const Real rising =
          0.5 * massWidth * exp(fma(point - photonShare, Real{stretch}, Real{resonanceStart}));
      const Real falling = 0.25 * massWidth * massWidth / rising;
      image = {max(mass2 + (rising - falling), Real{0}), stretch * (rising + falling)};
    }
    if (photonShare > 0) {
      const double stretch = photonRange / photonShare;
      const Real value = photonStart * exp(min(point, Real{photonShare}) * stretch);
      const auto isPhoton = point <= photonShare;
      image = {select(isPhoton, value, image.mass2), select(isPhoton, value * stretch, image.jacobian)};
    }
    return image;
  }
};

}  // namespace bt::detail
