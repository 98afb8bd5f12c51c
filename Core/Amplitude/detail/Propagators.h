#pragma once

// Propagators in Feynman gauge, and the boson's couplings that go with them.

#include "Core/Amplitude/detail/Vertices.h"

namespace bt::amplitude {

template <class Place>
BT_KERNEL void pole(Place slots, const Instruction& step) {
  using Real = typename Place::Real;
  const auto momentum = (slots + step.in[0]).vector();
  const Real offShell = contract(momentum, momentum) - step.values[0];
  const Place out = slots + step.out;
  if (step.values[1] == 0) {
    out.set(Complex<Real>{1.0 / offShell, Real{0}});
  } else {
    const Real imaginary{-step.values[1]};
    out.set((1.0 / fma(offShell, offShell, imaginary * imaginary)) * Complex<Real>{offShell, imaginary});
  }
}

template <class Place>
BT_KERNEL void coupling(Place slots, const Instruction& step) {
  using Real = typename Place::Real;
  auto sum = Real{step.values[1]} * (slots + step.in[1]).complex();
  if (step.values[0] != 0) {
    sum.re = fma(Real{step.values[0]}, slots[step.in[0]], sum.re);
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
  out.set(subtractScaled(factor.im, im, factor.re * re));
  imaginaryOut.set(addScaled(factor.re, im, factor.im * re));
}

template <class Place>
BT_KERNEL void scaleVectors(Place slots, const Instruction& step) {
  const auto factor = slots[step.in[1]];
  const Place out = slots + step.out;
  forEachState(slots + step.in[0], 4 * step.states[0],
               [&](Place vector, Offset offset) { (out + offset).set(factor * vector.vector()); });
}

/// -(Kslash + m) / (K^2 - m^2 + i m Gamma).
template <class Place>
BT_KERNEL void topPropagator(Place slots, const Instruction& step) {
  using Real = typename Place::Real;
  using Spinor = typename Place::Spinor;
  const Place denominator = slots + step.in[2];
  const bool hasWidth = step.values[1] != 0;
  const Real factor = hasWidth ? Real{-1} : -denominator[0];
  const auto scaled = factor * (slots + step.in[1]).vector();
  const SlashMatrix<Real> matrix{scaled};
  const Real mass = step.values[0] * factor;
  const Place rights = slots + step.in[0];
  forEachState(slots + step.out, 4 * step.states[0], [&](Place left, Offset offset) {
    const Place right = rights + offset;
    Spinor newLeft = matrix.addMirroredTo(mass * left.spinor(), right.spinor());
    Spinor newRight = matrix.addTo(mass * right.spinor(), left.spinor());
    if (hasWidth) {
      const Complex<Real> complexFactor = denominator.complex();
      newLeft = {complexFactor * newLeft.up, complexFactor * newLeft.down};
      newRight = {complexFactor * newRight.up, complexFactor * newRight.down};
    }
    left.set(newLeft);
    right.set(newRight);
  });
}

}  // namespace bt::amplitude
