#pragma once

// Internal: for kernels.

#include "Core/Compute/FourVector.h"

namespace bt::detail {

/// Gives the members of a system new masses, and scales their momenta in its rest frame by one factor so that
/// its four-momentum stays. Nothing is boosted, which would cost gamma^2 roundings near the beam.
template <RealLane Real>
class Reshuffle {
public:
  using Mask = MaskOf<Real>;

  /// `each(f)` calls f(four-momentum, new mass, mask of the lanes that have this member) for all members.
  template <class Each>
  BT_KERNEL explicit Reshuffle(Each each) {
    Real needed{0};
    each([&](const FourVector<Real>& momentum, Real newMass, Mask present) {
      total_ = select(present, total_ + momentum, total_);
      needed = select(present, needed + newMass, needed);
    });
    const Real mass = sqrt(dot(total_, total_));
    total_ = (1.0 / mass) * total_;

    // The sum of the energies is convex in the factor. Halley's steps cube the error, so a last step of 1e-4
    // needs no check.
    Mask pending = needed < mass * (1 - 1e-7);
    for (int step = 0; step < 60 && any(pending); ++step) {
      // Written so that its zero keeps the total momentum whatever digits the energies at rest have lost.
      Real excess = (factor_ - 1.0) * mass;
      Real slope{0};
      Real curvature{0};
      each([&](const FourVector<Real>& momentum, Real newMass, Mask present) {
        const AtRest member = atRest(momentum, newMass);
        const Real inverse = select(present, 1.0 / max(member.newEnergy, Real{1e-30}), Real{0});
        const Real ratio = member.momentum2 * inverse;
        excess += select(present, member.shift, Real{0});
        slope += ratio;
        curvature = fma(ratio, square(newMass * inverse), curvature);
      });
      slope *= factor_;
      // If all are at rest, there is no direction in which to share out the energy.
      pending = pending && slope > 1e-12 * mass;
      const Real slope2 = square(slope);
      const Real divisor = clamp(fma(-0.5 * excess, curvature, slope2), 0.5 * slope2, 2.0 * slope2);
      const Real change = min(excess * slope / divisor, 0.9 * factor_);
      factor_ = select(pending, factor_ - change, factor_);
      fits_ = fits_ || (pending && abs(change) < 1e-4 * factor_);
      pending = pending && !fits_;
    }
  }

  /// False if the new masses leave no room.
  BT_KERNEL Mask fits() const { return fits_; }

  BT_KERNEL FourVector<Real> moved(const FourVector<Real>& momentum, Real newMass) const {
    return addScaled(atRest(momentum, newMass).shift, total_, factor_ * momentum);
  }

private:
  struct AtRest {
    Real momentum2, newEnergy;
    Real shift;  ///< of the energy, beyond its scaling
  };

  BT_KERNEL AtRest atRest(const FourVector<Real>& momentum, Real newMass) const {
    const Real energy = dot(momentum, total_);
    const Real momentum2 = max(fma(energy, energy, -dot(momentum, momentum)), Real{0});
    const Real newEnergy = sqrt(fma(square(factor_), momentum2, square(newMass)));
    return {momentum2, newEnergy, fma(-factor_, energy, newEnergy)};
  }

  FourVector<Real> total_{};  ///< in the end, over its mass
  Real factor_{1};
  Mask fits_{false};
};

}  // namespace bt::detail
