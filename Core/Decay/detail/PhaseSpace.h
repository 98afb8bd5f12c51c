#pragma once

// The momenta of any number of products, in the parent's rest frame.

#include "Core/Decay/detail/BodyMasses.h"
#include "Core/Decay/detail/ThreeBodies.h"

namespace bt::detail::cascade {

/// A decay as a chain of two-body steps: system k gives body k and system k + 1. Lanes may differ in their
/// number of bodies. Every rejection loop keeps its last trial once it has run out.
template <int N>
class DecayChain {
public:
  using Real = Doubles<N>;
  using Int = Ints<N>;
  using Mask = MaskOf<Real>;

  BT_KERNEL DecayChain(const DecayRandom<N>& random, Span<const Packed<double>> lines, Int firstProduct,
                       Int bodies, Int element, Real parentMass)
      : random_{random}, bodies_{bodies}, element_{element}, mass_{random, lines,   firstProduct,
                                                                   bodies, element, parentMass} {
    system_[0] = parentMass;
  }

  /// Draws the masses of the systems, from phase space times the matrix element.
  BT_KERNEL void sample() {
    Real rest{0};
    for (int k = most() - 1; k > 0; --k) {
      rest += mass_[k];
      system_[k] = rest;
    }
    cosine_ = Real{0};
    if (most() < 3) {
      return;
    }
    const FixedMasses<Real> fixed{system_[0], mass_[0], mass_[1], system_[2]};
    if (const auto three = bodies_ == 3; any(three)) {
      const Recoil<N> recoil = sampleThreeBodies<N>(random_, element_, fixed, three);
      system_[1] = select(wide<N>(three), recoil.mass, system_[1]);
      cosine_ = convert<double>(recoil.cosine);
    }
    if (most() > 3) {
      sampleMany(fixed, has(3));
    }
  }

  /// Calls take(k, four-momentum, mass) for each body k. A lane with fewer bodies repeats its last one.
  template <class Take>
  BT_KERNEL void emit(Take take) const {
    FourVector<Real> rest{system_[0], {Real{0}, Real{0}, Real{0}}};
    Real restMass = system_[0];
    Quad<Real> uniform{};
    ThreeVector<Real> axis{};
    for (int k = 0; k + 1 < most(); ++k) {
      if (k % 2 == 0) {
        uniform = random_.template uniforms<double>(DecayDraw::directions + k / 2);
      }
      const Real cosine = fma(k % 2 == 0 ? uniform.a : uniform.c, Real{2}, Real{-1});
      const Real turns = k % 2 == 0 ? uniform.b : uniform.d;
      axis = k == 1 ? directionAbout(axis, select(has(2) && !has(3), cosine_, cosine), turns)
                    : direction(cosine, turns);
      const Real momentum = twoBodyMomentum(system_[k], mass_[k], system_[k + 1]);
      FourVector<Real> body{sqrt(fma(momentum, momentum, square(mass_[k]))), momentum * axis};
      if (k > 0) {
        body = fromRestFrame(body, rest, max(system_[k], Real{tiny}));
      }
      const Mask splits = has(k + 1);
      take(min(Int{k}, bodies_ - 1), select(splits, body, rest), select(splits, mass_[k], restMass));
      restMass = select(splits, system_[k + 1], restMass);
      rest = select(splits, onShell(rest.p - body.p, restMass), rest);
    }
    take(bodies_ - 1, rest, restMass);
  }

private:
  static constexpr double tiny = 1e-100;

  BT_KERNEL int most() const { return mass_.most(); }
  BT_KERNEL Mask has(int k) const { return mass_.has(k); }

  /// Phase space is the product of the steps' momenta, flat in the energies t that they release (James, CERN
  /// 68-15). A step from M to M' and m has p^2 = t (t + 2 m) c, with c = ((M + M')^2 - m^2) / (4 M^2). The
  /// factors sqrt(t) are drawn exactly, as a Dirichlet distribution, and the rest by rejection. That keeps
  /// nearly every trial for slow bodies, and one in twenty for ten massless ones.
  BT_KERNEL void sampleMany(const FixedMasses<Real>& fixed, Mask pending) {
    const Real free = fixed.parent - fixed.b - system_[1];
    pending = pending && free > 0.0;
    Real least[maxBodies];
    Real released[maxBodies];
    Real scale[maxBodies];
    const Real level = commonLevel(free);
    for (int k = 0; k < most(); ++k) {
      least[k] = k == 0 ? fixed.b + system_[1] : system_[k];
      const Real mostC = 1.0 - mass_[k] / (least[k] + free);
      scale[k] = 0.25 / (max(level, mass_[k] + mass_[k]) * mostC);
    }

    for (unsigned trial = 0; trial < maxTrials && any(pending); ++trial) {
      Real sum{0};
      Real barrier{0};
      for (int k = 0; k + 1 < most(); ++k) {
        const auto uniform = random_.template uniforms<float>(DecayDraw::trials + trial * maxBodies + k);
        // An exponential and half a squared Gaussian add up to a gamma distribution of shape 3/2.
        const Floats<N> gamma = -fma(log(uniform.a), square(cos(uniform.b * pi<float>)), log(uniform.c));
        released[k] = select(has(k + 1), convert<double>(gamma), Real{0});
        sum += released[k];
        barrier = k == 0 ? convert<double>(uniform.d) : barrier;
      }
      const Real unit = free / sum;
      Real kinetic{0};
      Real squaredWeight{1};
      for (int k = most() - 2; k >= 0; --k) {
        const Real inner = least[k + 1] + kinetic;
        const Real step = released[k] * unit;
        kinetic += step;
        const Real outer = least[k] + kinetic;
        const Real factor = (step + mass_[k] + mass_[k]) * (square(outer + inner) - square(mass_[k])) *
                            scale[k] / square(outer);
        squaredWeight = select(has(k + 1), squaredWeight * factor, squaredWeight);
        if (k > 0) {
          system_[k] = select(pending, outer, system_[k]);
        }
      }
      const Real weight = sqrt(squaredWeight) * massWeight(element_, fixed, square(system_[1]), system_[2]);
      pending = pending && !(barrier < weight);
    }
  }

  /// The product of t + 2 m over the steps is greatest when the free energy raises the smallest of them to a
  /// common level. Each round approaches that level from above, so the bound holds after any of them.
  BT_KERNEL Real commonLevel(Real free) const {
    Real level{infinity<double>};
    for (int round = 0; round < 3; ++round) {
      Real sum = free;
      Real steps{0};
      for (int k = 0; k + 1 < most(); ++k) {
        const Mask below = has(k + 1) && mass_[k] + mass_[k] <= level;
        sum += select(below, mass_[k] + mass_[k], Real{0});
        steps += oneIf<Real>(below);
      }
      level = sum / steps;
    }
    return level;
  }

  DecayRandom<N> random_;
  Int bodies_, element_;
  BodyMasses<N, maxBodies> mass_;
  Real system_[maxBodies];
  Real cosine_;  ///< of three bodies: between a, in the frame of its system, and b
};

}  // namespace bt::detail::cascade
