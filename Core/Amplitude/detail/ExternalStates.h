#pragma once

// Wave functions of the legs, from the momentum K that flows in: minus the physical one of an outgoing leg.
// Their phases are arbitrary.

#include "Core/Amplitude/detail/Slots.h"

namespace bt::amplitude {

/// Squared momenta below this, in GeV^2, have no direction.
inline constexpr double noDirection = 1e-280;

template <class Real>
struct Polarisations {
  FourVector<Real> polar, azimuthal;
};

/// Unit vectors along rising theta and phi, with no time component.
template <class Real>
BT_KERNEL Polarisations<Real> linearPolarisations(const FourVector<Real>& momentum) {
  const ThreeVector<Real>& p = momentum.p;
  const Real pt2 = fma(p.x, p.x, p.y * p.y);
  const auto offAxis = pt2 > Real{noDirection};
  const Real pt = sqrt(pt2);
  const Real inversePt = 1.0 / select(offAxis, pt, Real{1});
  const Real cosPhi = select(offAxis, p.x * inversePt, Real{1});
  const Real sinPhi = p.y * inversePt;
  const Real inverseEnergy = 1.0 / momentum.e;
  const Real cosTheta = p.z * inverseEnergy;
  const Real zero{0};
  return {{zero, {cosTheta * cosPhi, cosTheta * sinPhi, -(pt * inverseEnergy)}},
          {zero, {-sinPhi, cosPhi, zero}}};
}

/// The spinor of positive helicity along p, whose length is `size`, with the squared norm 2 size. Each
/// hemisphere has the phase that is regular on its own pole.
template <class Real>
BT_KERNEL WeylSpinor<Real> spinAlong(const ThreeVector<Real>& p, Real size) {
  const Real large = sqrt(size + abs(p.z));
  const Real inverse = 1.0 / large;
  const Real x = p.x * inverse;
  const Real y = p.y * inverse;
  const Real zero{0};
  const auto forward = p.z >= zero;
  return {{select(forward, large, x), select(forward, zero, -y)},
          {select(forward, x, large), select(forward, y, zero)}};
}

template <class Real>
BT_KERNEL WeylSpinor<Real> flipSpin(const WeylSpinor<Real>& spinor) {
  return {{-spinor.down.re, spinor.down.im}, {spinor.up.re, -spinor.up.im}};
}

template <class Place>
BT_KERNEL void setWeylSpinors(Place out, const typename Place::Vector& momentum) {
  using Real = typename Place::Real;
  const auto right = spinAlong(copySign(Real{1}, momentum.e) * momentum.p, abs(momentum.e));
  out.set(flipSpin(right));
  (out + 4).set(right);
}

/// The solutions (sqrt(E - h p) chi_h, sign sqrt(E + h p) chi_h) of the Dirac equation for K, where `sign` is
/// that of K's energy. A particle at rest has its spin along z.
template <class Place>
BT_KERNEL void setDiracSpinors(Place out, const typename Place::Vector& momentum, double mass, double sign) {
  using Real = typename Place::Real;
  const Real size2 = dot(momentum.p, momentum.p);
  const auto moves = size2 > Real{noDirection};
  const Real size = sqrt(size2);
  const Real axisSize = select(moves, size, Real{1});
  const ThreeVector<Real> axis = select(moves, Real{sign} * momentum.p, {Real{0}, Real{0}, Real{1}});
  const auto plus = (1.0 / sqrt(axisSize + axisSize)) * spinAlong(axis, axisSize);
  const auto minus = flipSpin(plus);
  const Real large = sqrt(abs(momentum.e) + size);
  const Real small = mass / large;
  out.set(large * minus);
  (out + 4).set(small * plus);
  (out + 8).set((sign * small) * minus);
  (out + 12).set((sign * large) * plus);
}

}  // namespace bt::amplitude
