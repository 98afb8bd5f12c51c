#pragma once

// Colour-ordered vertices and propagators in Feynman gauge and the chiral basis, on all spin states of their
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

/// Lowers a vector's index, so that products with it need no further signs.
template <class Real>
BT_KERNEL VectorSigns<Real> lowering(double sign) {
  return {sign, -sign};
}

template <class Real>
BT_KERNEL Real contract(const FourVector<Real>& lower, const FourVector<Real>& upper, Real sum) {
  return fma(lower.e, upper.e,
             fma(lower.p.x, upper.p.x, fma(lower.p.y, upper.p.y, fma(lower.p.z, upper.p.z, sum))));
}

template <class Real>
BT_KERNEL Real contract(const FourVector<Real>& lower, const FourVector<Real>& upper) {
  return fma(lower.e, upper.e, lower.p.x * upper.p.x) + fma(lower.p.y, upper.p.y, lower.p.z * upper.p.z);
}

/// The matrix v^0 + v.sigma of a real vector. It is the slash on a left-handed spinor, which it makes
/// right-handed; a right-handed one needs the opposite space part.
template <class Real>
struct SlashMatrix {
  Real plus, minus, x, y, negativeY;

  BT_KERNEL explicit SlashMatrix(const FourVector<Real>& v)
      : plus{v.e + v.p.z}, minus{v.e - v.p.z}, x{v.p.x}, y{v.p.y}, negativeY{-y} {}

  BT_KERNEL WeylSpinor<Real> addTo(const WeylSpinor<Real>& sum, const WeylSpinor<Real>& w) const {
    return {{fma(plus, w.up.re, fma(x, w.down.re, fma(y, w.down.im, sum.up.re))),
             fma(plus, w.up.im, fma(x, w.down.im, fma(negativeY, w.down.re, sum.up.im)))},
            {fma(minus, w.down.re, fma(x, w.up.re, fma(negativeY, w.up.im, sum.down.re))),
             fma(minus, w.down.im, fma(x, w.up.im, fma(y, w.up.re, sum.down.im)))}};
  }
};

/// A complex factor, ready for sums of products.
template <class Real>
struct Multiplier {
  Real re, im, negativeIm;

  BT_KERNEL Multiplier(Real real, Real imaginary) : re{real}, im{imaginary}, negativeIm{-imaginary} {}

  BT_KERNEL Complex<Real> addTo(const Complex<Real>& sum, const Complex<Real>& z) const {
    return {fma(re, z.re, fma(negativeIm, z.im, sum.re)), fma(re, z.im, fma(im, z.re, sum.im))};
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
    const Multiplier<Real> upUp{re.e + re.p.z, im.e + im.p.z};
    const Multiplier<Real> upDown{re.p.x + im.p.y, im.p.x - re.p.y};
    const Multiplier<Real> downUp{re.p.x - im.p.y, im.p.x + re.p.y};
    const Multiplier<Real> downDown{re.e - re.p.z, im.e - im.p.z};
    forEachState(spinors, spinorBits, [&, row = out + outer](Place spinor, Offset inner) {
      const Place to = row + inner;
      const auto w = spinor.spinor();
      const auto sum = startFrom<Adds>(to.spinor());
      to.set({upUp.addTo(upDown.addTo(sum.up, w.down), w.up),
              downUp.addTo(downDown.addTo(sum.down, w.down), w.up)});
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
      const Vector re{upDown.re - downUp.re,
                      {upUp.re - downDown.re, -(upUp.im + downDown.im), -(upDown.re + downUp.re)}};
      const Vector im{upDown.im - downUp.im,
                      {upUp.im - downDown.im, upUp.re + downDown.re, -(upDown.im + downUp.im)}};
      const Place to = row + inner;
      to.set(Adds ? to.vector() + re : re);
      (to + toImaginary).set(Adds ? (to + toImaginary).vector() + im : im);
    });
  });
}

/// a.(Ka + 2 Kb) b - b.(2 Ka + Kb) a + a.b (Ka - Kb). No current is taken to be conserved: with a top width
/// some are not.
template <bool Adds, class Place>
BT_KERNEL void threeGluons(Place slots, const Instruction& step) {
  using Real = typename Place::Real;
  const auto lower = lowering<Real>(step.values[0]);
  const auto first = (slots + step.in[2]).vector();
  const auto second = (slots + step.in[3]).vector();
  const auto total = first + second;
  const auto withA = lower * (total + second);
  const auto withB = lowering<Real>(-step.values[0]) * (total + first);
  const auto difference = first - second;
  const Place out = slots + step.out;
  const Place seconds = slots + step.in[1];
  const int secondBits = 4 * step.states[1];
  forEachState(slots + step.in[0], 4 * step.states[0], [&](Place placeOfA, Offset outer) {
    const auto a = placeOfA.vector();
    const auto lowerA = lower * a;
    const Real alongB = contract(withA, a);
    forEachState(seconds, secondBits, [&, row = out + outer](Place placeOfB, Offset inner) {
      const auto b = placeOfB.vector();
      const Place to = row + inner;
      const auto sum = addScaled(alongB, b, startFrom<Adds>(to.vector()));
      to.set(addScaled(contract(lowerA, b), difference, addScaled(contract(withB, b), a, sum)));
    });
  });
}

/// a.b c - 2 a.c b + b.c a.
template <bool Adds, class Place>
BT_KERNEL void fourGluons(Place slots, const Instruction& step) {
  using Real = typename Place::Real;
  const auto lower = lowering<Real>(step.values[0]);
  const Place out = slots + step.out;
  const Place seconds = slots + step.in[1];
  const Place thirds = slots + step.in[2];
  const int secondBits = 4 * step.states[1];
  const int thirdBits = 4 * step.states[2];
  forEachState(slots + step.in[0], 4 * step.states[0], [&](Place placeOfA, Offset outer) {
    const auto a = placeOfA.vector();
    forEachState(seconds, secondBits, [&](Place placeOfB, Offset middle) {
      const auto b = placeOfB.vector();
      const Real alongC = contract(a, lower * b);
      forEachState(thirds, thirdBits, [&, row = out + outer + middle](Place placeOfC, Offset inner) {
        const auto c = placeOfC.vector();
        const auto lowerC = lower * c;
        const Real withA = contract(lowerC, a);
        const Place to = row + inner;
        const auto sum = addScaled(alongC, c, startFrom<Adds>(to.vector()));
        to.set(addScaled(-(withA + withA), b, addScaled(contract(lowerC, b), a, sum)));
      });
    });
  });
}

template <bool Adds, class Place>
BT_KERNEL void vectorProduct(Place slots, const Instruction& step) {
  using Real = typename Place::Real;
  const auto lower = lowering<Real>(step.values[0]);
  const Place out = slots + step.out;
  const Place firsts = slots + step.in[0];
  const Place seconds = slots + step.in[1];
  const int firstBits = step.states[0];
  const int secondBits = step.states[1];
  const auto add = [](Place to, const FourVector<Real>& lowerA, const FourVector<Real>& b) {
    to.set(0, contract(lowerA, b, startFrom<Adds>(to[0])));
  };
  if (firstBits == 0) {
    const auto lowerA = lower * firsts.vector();
    forEachState(seconds, secondBits, [&](Place b, Offset inner) { add(out + inner, lowerA, b.vector()); });
    return;
  }
  // Two states of a at a time, or the loads would take longer than the arithmetic.
  const int lowestBit = firstBits & -firstBits;
  forEachState<8>(firsts, firstBits - lowestBit, [&](Place a, Offset outer) {
    const auto lowerA = lower * a.vector();
    const auto nextLowerA = lower * (a + 4).vector();
    const Place row = out + outer;
    const Place nextRow = row + lowestBit;
    forEachState(seconds, secondBits, [&](Place placeOfB, Offset inner) {
      const auto b = placeOfB.vector();
      add(row + inner, lowerA, b);
      add(nextRow + inner, nextLowerA, b);
    });
  });
}

/// <a b> = a_up b_down - a_down b_up.
template <bool Adds, class Place>
BT_KERNEL void spinorProduct(Place slots, const Instruction& step) {
  using Real = typename Place::Real;
  const Sign<Real> sign{step.values[0]};
  const Place out = slots + step.out;
  const Place seconds = slots + step.in[1];
  const int secondBits = step.states[1];
  const int toImaginary = step.states[0] + step.states[1] + 1;
  forEachState(slots + step.in[0], step.states[0], [&](Place placeOfA, Offset outer) {
    const auto a = sign * placeOfA.spinor();
    const Multiplier<Real> withDown{a.up.re, a.up.im};
    const Multiplier<Real> withUp{-a.down.re, -a.down.im};
    const Place re = out + outer;
    const Place im = re + toImaginary;
    forEachState(seconds, secondBits, [&](Place placeOfB, Offset inner) {
      const auto b = placeOfB.spinor();
      const auto held = startFrom<Adds>(Complex<Real>{(re + inner)[0], (im + inner)[0]});
      const auto sum = withDown.addTo(withUp.addTo(held, b.up), b.down);
      (re + inner).set(0, sum.re);
      (im + inner).set(0, sum.im);
    });
  });
}

/// 1 / (K^2 - M^2 + i M Gamma).
template <class Real>
BT_KERNEL Complex<Real> breitWigner(Real square, double mass, double width) {
  const Real offShell = square - mass * mass;
  const Real damping{mass * width};
  return (1.0 / fma(offShell, offShell, damping * damping)) * Complex<Real>{offShell, -damping};
}

template <class Place>
BT_KERNEL void coupling(Place slots, const Instruction& step, const Resonances& resonances) {
  using Real = typename Place::Real;
  const auto momentum = (slots + step.in[0]).vector();
  const Real square = dot(momentum, momentum);
  auto sum = Real{step.values[1]} * breitWigner(square, resonances.bosonMass, resonances.bosonWidth);
  if (step.values[0] != 0) {
    sum.re += step.values[0] / square;
  }
  (slots + step.out).set(sum);
}

template <class Place>
BT_KERNEL void foldCouplings(Place slots, const Instruction& step) {
  using Real = typename Place::Real;
  const auto a = (slots + step.in[0]).complex();
  const auto b = (slots + step.in[1]).complex();
  const Real size = sqrt(fma(a.re, a.re, a.im * a.im) + fma(b.re, b.re, b.im * b.im));
  (slots + step.out).set(Complex<Real>{size, Real{0}});
}

template <class Place>
BT_KERNEL void applyCoupling(Place slots, const Instruction& step) {
  const auto re = (slots + step.in[0]).vector();
  const auto im = (slots + step.in[0] + 4).vector();
  const auto factor = (slots + step.in[1]).complex();
  const Place out = slots + step.out;
  const Place imaginaryOut = out + step.numbers[0];
  out.set(addScaled(factor.re, re, -factor.im * im));
  imaginaryOut.set(addScaled(factor.re, im, factor.im * re));
}

template <class Place>
BT_KERNEL void divideBySquare(Place slots, const Instruction& step) {
  const auto momentum = (slots + step.in[1]).vector();
  const auto inverse = 1.0 / dot(momentum, momentum);
  const Place out = slots + step.out;
  forEachState(slots + step.in[0], 4 * step.states[0],
               [&](Place vector, Offset offset) { (out + offset).set(inverse * vector.vector()); });
}

/// -(Kslash + m) / (K^2 - m^2 + i m Gamma).
template <class Place>
BT_KERNEL void topPropagator(Place slots, const Instruction& step, const Resonances& resonances) {
  using Real = typename Place::Real;
  using Spinor = typename Place::Spinor;
  const auto momentum = (slots + step.in[1]).vector();
  const auto pole = breitWigner(dot(momentum, momentum), resonances.topMass, resonances.topWidth);
  const bool hasWidth = resonances.topWidth != 0;
  const Real factor = hasWidth ? Real{-1} : -pole.re;
  const auto scaled = factor * momentum;
  const SlashMatrix<Real> onLeft{scaled};
  const SlashMatrix<Real> onRight{{scaled.e, -scaled.p}};
  const Real mass = resonances.topMass * factor;
  const Place rights = slots + step.in[0];
  forEachState(slots + step.out, 4 * step.states[0], [&](Place left, Offset offset) {
    const Place right = rights + offset;
    Spinor newLeft = onRight.addTo(mass * left.spinor(), right.spinor());
    Spinor newRight = onLeft.addTo(mass * right.spinor(), left.spinor());
    if (hasWidth) {
      newLeft = {pole * newLeft.up, pole * newLeft.down};
      newRight = {pole * newRight.up, pole * newRight.down};
    }
    left.set(newLeft);
    right.set(newRight);
  });
}

}  // namespace bt::amplitude
