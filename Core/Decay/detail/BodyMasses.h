#pragma once

#include "Core/Decay/detail/MatrixElements.h"
#include "Core/Species/LineShape.h"

namespace bt::detail::cascade {

/// Draws the masses of a decay's bodies: each from its line, on condition that together they fit. The line of
/// a tau's only hadron is weighted by its matrix element. Beyond a capacity of three, lanes may differ in
/// their number of bodies.
template <int N, int Capacity>
class BodyMasses {
public:
  using Real = Doubles<N>;
  using Int = Ints<N>;
  using Mask = MaskOf<Real>;

  BT_KERNEL BodyMasses(const DecayRandom<N>& random, Span<const Packed<double>> lines, Int firstProduct,
                       Int bodies, Int element, Real parentMass)
      : realBodies_{convert<double>(bodies)} {
    while (Capacity > 3 && any(bodies > most_)) {
      ++most_;
    }
    const auto lineOf = [&](int k) {
      return fetch<LineRecord>(lines, firstProduct + (Capacity > 3 ? min(Int{k}, bodies - 1) : Int{k}));
    };
    Real room = parentMass;
    Mask broad{false};
    for (int k = 0; k < most(); ++k) {
      const auto line = lineOf(k);
      mass_[k] = select(has(k), line.lowest, Real{0});
      room -= mass_[k];
      broad = broad || line.width > 0.0;
    }
    room = max(room, Real{0});
    const Mask fromTau = realBodies_ == 2.0 && wide<N>(element == int{Element::tauToHadrons});
    const Real lightest = mass_[1];
    for (int attempt = 0; attempt < attempts && any(broad); ++attempt) {
      Mask kept = draw(random, lineOf, room, broad, attempt);
      if (Capacity != 3 && any(broad && fromTau)) {
        const Real barrier = random.template uniforms<double>(DecayDraw::trials + attempt).a;
        kept = kept && (!fromTau ||
                        barrier * tauLineWeight(parentMass, lightest) < tauLineWeight(parentMass, mass_[1]));
      }
      broad = broad && !kept;
    }
  }

  /// 0 in a lane with fewer bodies.
  BT_KERNEL Real operator[](int k) const { return mass_[k]; }
  BT_KERNEL int most() const { return Capacity > 3 ? most_ : Capacity; }
  BT_KERNEL Mask has(int k) const { return Capacity > 3 ? realBodies_ > static_cast<double>(k) : Mask{true}; }

private:
  static constexpr int attempts = 32;

  /// Whether they fit. In the last attempt each takes only what those before it have left.
  template <class LineOf>
  BT_KERNEL Mask draw(const DecayRandom<N>& random, LineOf lineOf, Real room, Mask active, int attempt) {
    const Real whole = room * (1 - 1e-9);
    Real left = whole;
    Quad<Floats<N>> uniform{};
    for (int k = 0; k < most(); ++k) {
      if (k % 4 == 0) {
        uniform = random.template uniforms<float>(DecayDraw::masses + attempt * maxBodies + k);
      }
      const auto line = lineOf(k);
      const Mask drawn = active && has(k) && line.width > 0.0;
      if (any(drawn)) {
        const Real range = min(line.highest - line.lowest, attempt + 1 < attempts ? whole : left);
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

  Real realBodies_;
  int most_ = 2;
  Real mass_[Capacity];
};

}  // namespace bt::detail::cascade
