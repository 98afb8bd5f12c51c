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

/// The vector with its index lowered, so that products with it need no signs.
template <class Real>
BT_KERNEL FourVector<Real> lowered(const FourVector<Real>& a, Real factor) {
  return {factor * a.e, -factor * a.p};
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

/// The matrix time v^0 + space v.sigma of a real vector. A slash is (1, 1) on a left-handed spinor, which it
/// makes right-handed, and (1, -1) on a right-handed one.
template <class Real>
struct SlashMatrix {
  Real plus, minus, x, y, negativeY;

  BT_KERNEL SlashMatrix(const FourVector<Real>& v, Real time, Real space)
      : plus{fma(time, v.e, space * v.p.z)},
        minus{fma(time, v.e, -(space * v.p.z))},
        x{space * v.p.x},
        y{space * v.p.y},
        negativeY{-y} {}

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
  const Real time{step.values[0]};
  const Real space{step.values[1]};
  const Place out = slots + step.out;
  const Place spinors = slots + step.in[1];
  const int spinorBits = 4 * step.states[1];
  forEachState(slots + step.in[0], 4 * step.states[0], [&](Place vector, std::ptrdiff_t outer) {
    const SlashMatrix<Real> matrix{vector.vector(), time, space};
    forEachState(spinors, spinorBits, [&, row = out + outer](Place spinor, std::ptrdiff_t inner) {
      const Place to = row + inner;
      to.set(matrix.addTo(startFrom<Adds>(to.spinor()), spinor.spinor()));
    });
  });
}

template <bool Adds, class Place>
BT_KERNEL void complexSlash(Place slots, const Instruction& step) {
  using Real = typename Place::Real;
  const Real time{step.values[0]};
  const Real space{step.values[1]};
  const Place out = slots + step.out;
  const Place spinors = slots + step.in[1];
  const int spinorBits = 4 * step.states[1];
  const int toImaginary = step.in[2] - step.in[0];
  forEachState(slots + step.in[0], 4 * step.states[0], [&](Place vector, std::ptrdiff_t outer) {
    const auto re = vector.vector();
    const auto im = (vector + toImaginary).vector();
    const ThreeVector<Real> r = space * re.p;
    const ThreeVector<Real> i = space * im.p;
    const Multiplier<Real> upUp{fma(time, re.e, r.z), fma(time, im.e, i.z)};
    const Multiplier<Real> upDown{r.x + i.y, i.x - r.y};
    const Multiplier<Real> downUp{r.x - i.y, i.x + r.y};
    const Multiplier<Real> downDown{fma(time, re.e, -r.z), fma(time, im.e, -i.z)};
    forEachState(spinors, spinorBits, [&, row = out + outer](Place spinor, std::ptrdiff_t inner) {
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
  const Real factor{step.values[0]};
  const Place out = slots + step.out;
  const Place rights = slots + step.in[1];
  const int rightBits = 4 * step.states[1];
  const int toImaginary = 4 * (step.states[0] + step.states[1] + 1);
  forEachState(slots + step.in[0], 4 * step.states[0], [&](Place left, std::ptrdiff_t outer) {
    const auto l = factor * left.spinor();
    forEachState(rights, rightBits, [&, row = out + outer](Place right, std::ptrdiff_t inner) {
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
  const Real factor{step.values[0]};
  const auto first = (slots + step.in[2]).vector();
  const auto second = (slots + step.in[3]).vector();
  const auto total = first + second;
  const auto withA = lowered(total + second, factor);
  const auto withB = lowered(total + first, -factor);
  const auto difference = first - second;
  const Place out = slots + step.out;
  const Place seconds = slots + step.in[1];
  const int secondBits = 4 * step.states[1];
  forEachState(slots + step.in[0], 4 * step.states[0], [&](Place placeOfA, std::ptrdiff_t outer) {
    const auto a = placeOfA.vector();
    const auto lowerA = lowered(a, factor);
    const Real alongB = contract(withA, a);
    forEachState(seconds, secondBits, [&, row = out + outer](Place placeOfB, std::ptrdiff_t inner) {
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
  const Real factor{step.values[0]};
  const Place out = slots + step.out;
  const Place seconds = slots + step.in[1];
  const Place thirds = slots + step.in[2];
  const int secondBits = 4 * step.states[1];
  const int thirdBits = 4 * step.states[2];
  forEachState(slots + step.in[0], 4 * step.states[0], [&](Place placeOfA, std::ptrdiff_t outer) {
    const auto a = placeOfA.vector();
    const auto lowerA = lowered(a, factor);
    forEachState(seconds, secondBits, [&](Place placeOfB, std::ptrdiff_t middle) {
      const auto b = placeOfB.vector();
      const auto lowerB = lowered(b, factor);
      const Real alongC = contract(lowerA, b);
      forEachState(thirds, thirdBits,
                   [&, row = out + (outer + middle)](Place placeOfC, std::ptrdiff_t inner) {
                     const auto c = placeOfC.vector();
                     const Place to = row + inner;
                     const auto sum = addScaled(alongC, c, startFrom<Adds>(to.vector()));
                     to.set(addScaled(-2.0 * contract(lowerA, c), b, addScaled(contract(lowerB, c), a, sum)));
                   });
    });
  });
}

template <bool Adds, class Place>
BT_KERNEL void vectorProduct(Place slots, const Instruction& step) {
  using Real = typename Place::Real;
  const Real factor{step.values[0]};
  const Place out = slots + step.out;
  const Place seconds = slots + step.in[1];
  const int secondBits = step.states[1];
  forEachState(slots + step.in[0], step.states[0], [&](Place a, std::ptrdiff_t outer) {
    const auto lowerA = lowered(a.vector(), factor);
    forEachState(seconds, secondBits, [&, row = out + outer](Place b, std::ptrdiff_t inner) {
      row.set(inner, contract(lowerA, b.vector(), startFrom<Adds>(row[inner])));
    });
  });
}

/// <a b> = a_up b_down - a_down b_up.
template <bool Adds, class Place>
BT_KERNEL void spinorProduct(Place slots, const Instruction& step) {
  using Real = typename Place::Real;
  const Real factor{step.values[0]};
  const Place out = slots + step.out;
  const Place seconds = slots + step.in[1];
  const int secondBits = step.states[1];
  const int toImaginary = step.states[0] + step.states[1] + 1;
  forEachState(slots + step.in[0], step.states[0], [&](Place placeOfA, std::ptrdiff_t outer) {
    const auto a = factor * placeOfA.spinor();
    const Multiplier<Real> withDown{a.up.re, a.up.im};
    const Multiplier<Real> withUp{-a.down.re, -a.down.im};
    const Place re = out + outer;
    const Place im = re + toImaginary;
    forEachState(seconds, secondBits, [&](Place placeOfB, std::ptrdiff_t inner) {
      const auto b = placeOfB.spinor();
      const auto held = startFrom<Adds>(Complex<Real>{re[inner], im[inner]});
      const auto sum = withDown.addTo(withUp.addTo(held, b.up), b.down);
      re.set(inner, sum.re);
      im.set(inner, sum.im);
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
               [&](Place vector, std::ptrdiff_t offset) { (out + offset).set(inverse * vector.vector()); });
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
  const SlashMatrix<Real> onLeft{momentum, factor, factor};
  const SlashMatrix<Real> onRight{momentum, factor, -factor};
  const Real mass = resonances.topMass * factor;
  const Place rights = slots + step.in[0];
  forEachState(slots + step.out, 4 * step.states[0], [&](Place left, std::ptrdiff_t offset) {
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
