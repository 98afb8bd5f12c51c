#pragma once

// The masses and momenta of a decay's products, in the parent's rest frame.

#include "Core/Decay/detail/MatrixElements.h"
#include "Core/Species/LineShape.h"

namespace bt::detail::cascade {

/// A decay as a chain of two-body steps: system k gives body k and system k + 1. Lanes may differ in their
/// number of bodies. Every rejection loop keeps its last trial once it has run out.
template <int N, int Capacity>
class DecayChain {
public:
  using Real = Doubles<N>;
  using Int = Ints<N>;
  using Mask = MaskOf<Real>;

  /// Draws the bodies' masses: each from its line, on condition that together they fit. The line of a tau's
  /// only hadron is weighted by its matrix element.
  BT_KERNEL DecayChain(const DecayRandom<N>& random, Span<const Packed<double>> lines, Int firstProduct,
                       Int bodies, Int element, Real parentMass)
      : random_{random}, bodies_{bodies}, element_{element}, realBodies_{convert<double>(bodies)} {
    while (Capacity > 3 && any(bodies > most_)) {
      ++most_;
    }
    system_[0] = parentMass;
    Real room = parentMass;
    Mask broad{false};
    for (int k = 0; k < most(); ++k) {
      const auto line = fetch<LineRecord>(lines, firstProduct + min(Int{k}, bodies - 1));
      mass_[k] = select(has(k), line.lowest, Real{0});
      room -= mass_[k];
      broad = broad || line.width > 0.0;
    }
    room = max(room, Real{0});
    const Mask fromTau = realBodies_ == 2.0 && wide<N>(element == int{Element::tauToHadrons});
    const Real lightest = mass_[1];
    for (int attempt = 0; attempt < massAttempts && any(broad); ++attempt) {
      Mask kept = drawMasses(lines, firstProduct, room, broad, attempt);
      if (any(broad && fromTau)) {
        const Real barrier = random_.template uniforms<double>(DecayDraw::trials + attempt).a;
        kept = kept && (!fromTau ||
                        barrier * tauLineWeight(parentMass, lightest) < tauLineWeight(parentMass, mass_[1]));
      }
      broad = broad && !kept;
    }
  }

  BT_KERNEL Real mass(int k) const { return mass_[k]; }
  BT_KERNEL int most() const { return Capacity > 3 ? most_ : Capacity; }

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
    const Mask three = realBodies_ == 3.0;
    const Mask pair = three && wide<N>(element_ == int{Element::dalitzPair});
    if (any(three && !pair)) {
      sampleDalitzPlot(fixed, three && !pair);
    }
    if (any(pair)) {
      sampleLeptonPair(fixed, pair);
    }
    if constexpr (Capacity > 3) {
      if (most() > 3) {
        sampleMany(fixed, realBodies_ > 3.0);
      }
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
      axis = k == 1 ? directionAbout(axis, select(realBodies_ == 3.0, cosine_, cosine), turns)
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
  static constexpr int massAttempts = 32;
  static constexpr unsigned maxTrials = 20000;
  static constexpr double tiny = 1e-100;

  BT_KERNEL Mask has(int k) const { return realBodies_ > static_cast<double>(k); }

  /// Whether they fit. In the last attempt each takes only what those before it have left.
  BT_KERNEL Mask drawMasses(Span<const Packed<double>> lines, Int firstProduct, Real room, Mask active,
                            int attempt) {
    const Real whole = room * (1 - 1e-9);
    Real left = whole;
    Quad<Floats<N>> uniform{};
    for (int k = 0; k < most(); ++k) {
      if (k % 4 == 0) {
        uniform = random_.template uniforms<float>(DecayDraw::masses + attempt * maxBodies + k);
      }
      const auto line = fetch<LineRecord>(lines, firstProduct + min(Int{k}, bodies_ - 1));
      const Mask drawn = active && has(k) && line.width > 0.0;
      if (any(drawn)) {
        const Real range = min(line.highest - line.lowest, attempt + 1 < massAttempts ? whole : left);
        // Floats are fine enough for masses that count from the line's lower end.
        const Floats<N> excess =
            breitWignerMass(convert<float>(line.pole - line.lowest), convert<float>(line.width), Floats<N>{0},
                            convert<float>(range), uniform.a);
        const Real taken = select(drawn, clamp(convert<double>(excess), Real{0}, range), Real{0});
        mass_[k] = select(drawn, line.lowest + taken, mass_[k]);
        left -= taken;
      }
      uniform = {uniform.b, uniform.c, uniform.d, uniform.a};
    }
    return left >= 0.0;
  }

  /// Three-body phase space is flat in any two energies, here those of X and a.
  BT_KERNEL void sampleDalitzPlot(const FixedMasses<Real>& mass, Mask lanes) {
    const Real free = max(mass.parent - mass.b - mass.a - mass.x, Real{0});
    const auto mostKinetic = [&](Real own) {
      return free * (mass.parent + mass.parent - free - own - own) / (mass.parent + mass.parent);
    };
    const Real mostX = mostKinetic(mass.x);
    const Real mostA = mostKinetic(mass.a);
    const Mask scalar = wide<N>(element_ == int{Element::scalarCurrent});
    const Mask pions = wide<N>(element_ == int{Element::threePions});
    Real keptB{0};
    Real keptA{0};
    Mask pending = lanes && free > 0.0;
    for (unsigned trial = 0; trial < maxTrials && any(pending); ++trial) {
      const Quad<Real> uniform = random_.template uniforms<double>(DecayDraw::trials + trial);
      const Real kineticX = uniform.a * mostX;
      const Real kineticA = uniform.b * mostA;
      const Real kineticB = free - kineticX - kineticA;
      const Real squaredA = kineticA * (kineticA + mass.a + mass.a);
      const Real squaredB = kineticB * (kineticB + mass.b + mass.b);
      const Real product = (kineticX * (kineticX + mass.x + mass.x) - squaredA - squaredB) * 0.5;
      const Real squaredCross = fma(squaredA, squaredB, -square(product));
      const Mask inside = pending && kineticB > 0.0 && squaredCross > 0.0;

      Real weight = massWeight<N>(element_, mass, recoilingSquare(mass, kineticB), mass.x);
      if (any(scalar)) {
        weight =
            select(scalar, scalarCurrentWeight(mass, kineticA + mass.a, kineticB + mass.b, product), weight);
      }
      if (any(pions)) {
        weight = select(pions, threePionWeight(mass, squaredCross), weight);
      }
      keptA = select(inside, kineticA, keptA);
      keptB = select(inside, kineticB, keptB);
      pending = pending && !(inside && uniform.c < weight);
    }

    const Real system = clamp(sqrt(recoilingSquare(mass, keptB)), mass.a + mass.x, mass.parent - mass.b);
    const Real inner = twoBodyMomentum(system, mass.a, mass.x);
    const Real outer = sqrt(keptB * (keptB + mass.b + mass.b));
    const Real along =
        sqrt(fma(inner, inner, square(mass.a))) * (mass.parent - mass.b - keptB) - (keptA + mass.a) * system;
    system_[1] = select(lanes, system, system_[1]);
    cosine_ = select(lanes, clamp(along / (inner * outer), Real{-1}, Real{1}), cosine_);
  }

  /// The squared mass of what recoils against b.
  BT_KERNEL static Real recoilingSquare(const FixedMasses<Real>& mass, Real kineticB) {
    return fma(mass.parent * -2.0, kineticB, square(mass.parent - mass.b));
  }

  BT_KERNEL void sampleLeptonPair(const FixedMasses<Real>& mass, Mask pending) {
    const Real threshold = mass.a + mass.x;
    const Real range = log((mass.parent - mass.b) / threshold);
    pending = pending && range > 0.0;
    for (unsigned trial = 0; trial < maxTrials && any(pending); ++trial) {
      const Quad<Real> uniform = random_.template uniforms<double>(DecayDraw::trials + trial);
      system_[1] = select(pending, threshold * exp(uniform.a * range), system_[1]);
      cosine_ = select(pending, fma(uniform.b, Real{2}, Real{-1}), cosine_);
      pending = pending && !(uniform.c < dalitzPairWeight(mass, system_[1], cosine_));
    }
  }

  /// Phase space is the product of the steps' momenta, flat in the energies t that they release (James, CERN
  /// 68-15). A step from M to M' and m has p^2 = t (t + 2 m) c, with c = ((M + M')^2 - m^2) / (4 M^2). The
  /// factors sqrt(t) are drawn exactly, as a Dirichlet distribution, and the rest by rejection. That keeps
  /// nearly every trial for slow bodies, and one in twenty for ten massless ones.
  BT_KERNEL void sampleMany(const FixedMasses<Real>& fixed, Mask pending) {
    const Real free = fixed.parent - fixed.b - system_[1];
    pending = pending && free > 0.0;
    Real least[Capacity];
    Real released[Capacity];
    Real scale[Capacity];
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
      const Real weight =
          sqrt(squaredWeight) * massWeight<N>(element_, fixed, square(system_[1]), system_[2]);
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
  Real realBodies_;
  int most_ = 2;
  Real mass_[Capacity];
  Real system_[Capacity];
  Real cosine_;  ///< of three bodies: between a, in the frame of its system, and b
};

}  // namespace bt::detail::cascade
