#pragma once

// Colour-ordered vertices in Feynman gauge and the chiral basis, on all spin states of their
// inputs. docs/amplitudes.md has the conventions.

#include "Core/Amplitude/detail/Instruction.h"
#include "Core/Amplitude/detail/Slots.h"

namespace bt::amplitude {

/// What a sum starts from.
template <bool Adds, class Value>
BT_KERNEL Value startFrom(const Value& held) {
  if constexpr (Adds) {
    return held;
  } else {
    return Value{};
  }
}

/// A factor of 1 or -1. In vectors it flips the sign bit, which leaves the multipliers to the vertices.
template <class Real>
class Sign {
public:
  BT_KERNEL explicit Sign(double value)
      : sign_{widthOf<Real> == 1 ? Real{value} : copySign(Real{0}, Real{value})} {}

  BT_KERNEL Real operator*(Real x) const {
    if constexpr (widthOf<Real> == 1) {
      return sign_ * x;
    } else {
      return x ^ sign_;
    }
  }
  BT_KERNEL ThreeVector<Real> operator*(const ThreeVector<Real>& p) const {
    return {*this * p.x, *this * p.y, *this * p.z};
  }
  BT_KERNEL FourVector<Real> operator*(const FourVector<Real>& v) const { return {*this * v.e, *this * v.p}; }
  BT_KERNEL Complex<Real> operator*(const Complex<Real>& z) const { return {*this * z.re, *this * z.im}; }
  BT_KERNEL WeylSpinor<Real> operator*(const WeylSpinor<Real>& w) const {
    return {*this * w.up, *this * w.down};
  }

private:
  Real sign_;  ///< in vectors, a signed zero
};

/// Signs for the time and the space part of a vector.
template <class Real>
struct VectorSigns {
  Sign<Real> time, space;

  BT_KERNEL VectorSigns(double ofTime, double ofSpace) : time{ofTime}, space{ofSpace} {}
  BT_KERNEL FourVector<Real> operator*(const FourVector<Real>& v) const { return {time * v.e, space * v.p}; }
};

/// b - factor a.
template <class Real>
BT_KERNEL FourVector<Real> subtractScaled(Real factor, const FourVector<Real>& a, const FourVector<Real>& b) {
  return {fnma(factor, a.e, b.e),
          {fnma(factor, a.p.x, b.p.x), fnma(factor, a.p.y, b.p.y), fnma(factor, a.p.z, b.p.z)}};
}

/// The matrix v^0 + v.sigma of a real vector. It is the slash on a left-handed spinor, which it makes
/// right-handed; a right-handed one needs the opposite space part.
template <class Real>
struct SlashMatrix {
  Real plus, minus, x, y;

  BT_KERNEL explicit SlashMatrix(const FourVector<Real>& v)
      : plus{v.e + v.p.z}, minus{v.e - v.p.z}, x{v.p.x}, y{v.p.y} {}

  BT_KERNEL WeylSpinor<Real> addTo(const WeylSpinor<Real>& sum, const WeylSpinor<Real>& w) const {
    return {{fma(plus, w.up.re, fma(x, w.down.re, fma(y, w.down.im, sum.up.re))),
             fma(plus, w.up.im, fma(x, w.down.im, fnma(y, w.down.re, sum.up.im)))},
            {fma(minus, w.down.re, fma(x, w.up.re, fnma(y, w.up.im, sum.down.re))),
             fma(minus, w.down.im, fma(x, w.up.im, fma(y, w.up.re, sum.down.im)))}};
  }

  /// The same with the opposite space part.
  BT_KERNEL WeylSpinor<Real> addMirroredTo(const WeylSpinor<Real>& sum, const WeylSpinor<Real>& w) const {
    return {{fma(minus, w.up.re, fnma(x, w.down.re, fnma(y, w.down.im, sum.up.re))),
             fma(minus, w.up.im, fnma(x, w.down.im, fma(y, w.down.re, sum.up.im)))},
            {fma(plus, w.down.re, fnma(x, w.up.re, fma(y, w.up.im, sum.down.re))),
             fma(plus, w.down.im, fnma(x, w.up.im, fnma(y, w.up.re, sum.down.im)))}};
  }
};

template <bool Adds, class Place>
BT_KERNEL void slash(Place slots, const Instruction& step) {
  using Real = typename Place::Real;
  const VectorSigns<Real> signs{step.values[0], step.values[1]};
  const Place out = slots + step.out;
  const Place spinors = slots + step.in[1];
  const int spinorBits = 4 * step.states[1];
  forEachState(slots + step.in[0], 4 * step.states[0], [&](Place vector, Offset outer) {
    const SlashMatrix<Real> matrix{signs * vector.vector()};
    forEachState(spinors, spinorBits, [&, row = out + outer](Place spinor, Offset inner) {
      const Place to = row + inner;
      to.set(matrix.addTo(startFrom<Adds>(to.spinor()), spinor.spinor()));
    });
  });
}

template <bool Adds, class Place>
BT_KERNEL void complexSlash(Place slots, const Instruction& step) {
  using Real = typename Place::Real;
  const VectorSigns<Real> signs{step.values[0], step.values[1]};
  const Place out = slots + step.out;
  const Place spinors = slots + step.in[1];
  const int spinorBits = 4 * step.states[1];
  const int toImaginary = step.in[2] - step.in[0];
  forEachState(slots + step.in[0], 4 * step.states[0], [&](Place vector, Offset outer) {
    const auto re = signs * vector.vector();
    const auto im = signs * (vector + toImaginary).vector();
    const Complex<Real> upUp{re.e + re.p.z, im.e + im.p.z};
    const Complex<Real> upDown{re.p.x + im.p.y, im.p.x - re.p.y};
    const Complex<Real> downUp{re.p.x - im.p.y, im.p.x + re.p.y};
    const Complex<Real> downDown{re.e - re.p.z, im.e - im.p.z};
    forEachState(spinors, spinorBits, [&, row = out + outer](Place spinor, Offset inner) {
      const Place to = row + inner;
      const auto w = spinor.spinor();
      const auto sum = startFrom<Adds>(to.spinor());
      to.set({addProduct(addProduct(sum.up, upDown, w.down), upUp, w.up),
              addProduct(addProduct(sum.down, downDown, w.down), downUp, w.up)});
    });
  });
}

/// The current <l| sigma^mu |r> of a closed fermion line.
template <bool Adds, class Place>
BT_KERNEL void source(Place slots, const Instruction& step) {
  using Real = typename Place::Real;
  using Vector = typename Place::Vector;
  const Sign<Real> sign{step.values[0]};
  const Place out = slots + step.out;
  const Place rights = slots + step.in[1];
  const int rightBits = 4 * step.states[1];
  const int toImaginary = 4 * (step.states[0] + step.states[1] + 1);
  forEachState(slots + step.in[0], 4 * step.states[0], [&](Place left, Offset outer) {
    const auto l = sign * left.spinor();
    forEachState(rights, rightBits, [&, row = out + outer](Place right, Offset inner) {
      const auto r = right.spinor();
      const auto upUp = l.up * r.up;
      const auto upDown = l.up * r.down;
      const auto downUp = l.down * r.up;
      const auto downDown = l.down * r.down;
      const Place to = row + inner;
      const Vector re = startFrom<Adds>(to.vector());
      const Vector im = startFrom<Adds>((to + toImaginary).vector());
      to.set(Vector{re.e + (upDown.re - downUp.re),
                    {re.p.x + (upUp.re - downDown.re), re.p.y - (upUp.im + downDown.im),
                     re.p.z - (upDown.re + downUp.re)}});
      (to + toImaginary)
          .set(Vector{im.e + (upDown.im - downUp.im),
                      {im.p.x + (upUp.im - downDown.im), im.p.y + (upUp.re + downDown.re),
                       im.p.z - (upDown.im + downUp.im)}});
    });
  });
}

/// a.(Ka + 2 Kb) b - b.(2 Ka + Kb) a + a.b (Ka - Kb). No current is taken to be conserved: with a top width
/// some are not.
template <bool Adds, class Place>
BT_KERNEL void threeGluons(Place slots, const Instruction& step) {
  using Real = typename Place::Real;
  const Sign<Real> sign{step.values[0]};
  const auto first = sign * (slots + step.in[2]).vector();
  const auto second = sign * (slots + step.in[3]).vector();
  const auto total = first + second;
  const auto withA = total + second;
  const auto withB = total + first;
  const auto difference = first - second;
  const Place out = slots + step.out;
  const Place seconds = slots + step.in[1];
  const int secondBits = 4 * step.states[1];
  forEachState(slots + step.in[0], 4 * step.states[0], [&](Place placeOfA, Offset outer) {
    const auto a = placeOfA.vector();
    const Real alongB = contract(withA, a);
    forEachState(seconds, secondBits, [&, row = out + outer](Place placeOfB, Offset inner) {
      const auto b = placeOfB.vector();
      const Place to = row + inner;
      const auto sum = addScaled(alongB, b, startFrom<Adds>(to.vector()));
      to.set(addScaled(contract(a, b), difference, subtractScaled(contract(withB, b), a, sum)));
    });
  });
}

/// a.b c - 2 a.c b + b.c a.
template <bool Adds, class Place>
BT_KERNEL void fourGluons(Place slots, const Instruction& step) {
  using Real = typename Place::Real;
  const Sign<Real> sign{step.values[0]};
  const Place out = slots + step.out;
  const Place seconds = slots + step.in[1];
  const Place thirds = slots + step.in[2];
  const int secondBits = 4 * step.states[1];
  const int thirdBits = 4 * step.states[2];
  forEachState(slots + step.in[0], 4 * step.states[0], [&](Place placeOfA, Offset outer) {
    const auto a = sign * placeOfA.vector();
    forEachState(seconds, secondBits, [&](Place placeOfB, Offset middle) {
      const auto b = placeOfB.vector();
      const Real alongC = contract(a, b);
      forEachState(thirds, thirdBits, [&, row = out + outer + middle](Place placeOfC, Offset inner) {
        const auto c = placeOfC.vector();
        const Real withA = contract(c, a);
        const Place to = row + inner;
        const auto sum = addScaled(alongC, c, startFrom<Adds>(to.vector()));
        to.set(subtractScaled(withA + withA, b, addScaled(contract(c, b), a, sum)));
      });
    });
  });
}

template <bool Adds, class Place>
BT_KERNEL void vectorProduct(Place slots, const Instruction& step) {
  using Real = typename Place::Real;
  const Sign<Real> sign{step.values[0]};
  const Place out = slots + step.out;
  const Place firsts = slots + step.in[0];
  const Place seconds = slots + step.in[1];
  const int firstBits = step.states[0];
  const int secondBits = step.states[1];
  const auto add = [](Place to, const FourVector<Real>& a, const FourVector<Real>& b) {
    to.set(0, contract(a, b, startFrom<Adds>(to[0])));
  };
  if (firstBits == 0) {
    const auto a = sign * firsts.vector();
    forEachState(seconds, secondBits, [&](Place b, Offset inner) { add(out + inner, a, b.vector()); });
    return;
  }
  // Two states of a at a time, or the loads would take longer than the arithmetic.
  const int lowestBit = firstBits & -firstBits;
  forEachState<8>(firsts, firstBits - lowestBit, [&](Place placeOfA, Offset outer) {
    const auto a = sign * placeOfA.vector();
    const auto nextA = sign * (placeOfA + 4).vector();
    const Place row = out + outer;
    const Place nextRow = row + lowestBit;
    forEachState(seconds, secondBits, [&](Place placeOfB, Offset inner) {
      const auto b = placeOfB.vector();
      add(row + inner, a, b);
      add(nextRow + inner, nextA, b);
    });
  });
}

/// <a b> = a_up b_down - a_down b_up.
template <bool Adds, class Place>
BT_KERNEL void spinorProduct(Place slots, const Instruction& step) {
  using Real = typename Place::Real;
  const Sign<Real> sign{step.values[0]};
  const Sign<Real> opposite{-step.values[0]};
  const Place out = slots + step.out;
  const Place seconds = slots + step.in[1];
  const int secondBits = step.states[1];
  const int toImaginary = step.states[0] + step.states[1] + 1;
  forEachState(slots + step.in[0], step.states[0], [&](Place placeOfA, Offset outer) {
    const auto withDown = sign * placeOfA.complex();
    const auto withUp = opposite * (placeOfA + 2).complex();
    const Place re = out + outer;
    const Place im = re + toImaginary;
    forEachState(seconds, secondBits, [&](Place placeOfB, Offset inner) {
      const auto b = placeOfB.spinor();
      const auto held = startFrom<Adds>(Complex<Real>{(re + inner)[0], (im + inner)[0]});
      const auto sum = addProduct(addProduct(held, withUp, b.up), withDown, b.down);
      (re + inner).set(0, sum.re);
      (im + inner).set(0, sum.im);
    });
  });
}

}  // namespace bt::amplitude
