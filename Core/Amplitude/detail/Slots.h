#pragma once

#include <cstddef>
#include <type_traits>

#include "Core/Amplitude/detail/Instruction.h"
#include "Core/Compute/FourVector.h"
#include "Core/Compute/Fused.h"

namespace bt::amplitude {

template <class Real>
struct Complex {
  Real re, im;

  BT_KERNEL friend Complex operator*(const Complex& a, const Complex& b) {
    return {fnma(a.im, b.im, a.re * b.re), fma(a.re, b.im, a.im * b.re)};
  }
  /// sum + a b.
  BT_KERNEL friend Complex addProduct(const Complex& sum, const Complex& a, const Complex& b) {
    return {fma(a.re, b.re, fnma(a.im, b.im, sum.re)), fma(a.re, b.im, fma(a.im, b.re, sum.im))};
  }
  BT_KERNEL friend Complex operator*(Real factor, const Complex& a) { return {factor * a.re, factor * a.im}; }
};

template <class Real>
struct WeylSpinor {
  Complex<Real> up, down;

  BT_KERNEL friend WeylSpinor operator*(Real factor, const WeylSpinor& a) {
    return {factor * a.up, factor * a.down};
  }
};

/// As dot, in two short chains and without a change of sign.
template <class Real>
BT_KERNEL Real contract(const FourVector<Real>& a, const FourVector<Real>& b) {
  return fnma(a.p.x, b.p.x, a.e * b.e) - fma(a.p.y, b.p.y, a.p.z * b.p.z);
}

/// sum + a.b.
template <class Real>
BT_KERNEL Real contract(const FourVector<Real>& a, const FourVector<Real>& b, Real sum) {
  return fma(a.e, b.e, fnma(a.p.x, b.p.x, fnma(a.p.y, b.p.y, fnma(a.p.z, b.p.z, sum))));
}

/// A distance in scratch memory that needs no scaling, which inner loops have no time for.
struct Offset {
  std::ptrdiff_t doubles = 0;
};

/// A position in the scratch memory of N points, whose slots are `Stride` doubles apart.
template <int N, int Stride>
class Slots {
public:
  static constexpr int stride = Stride;
  using Real = Doubles<N>;
  using Vector = FourVector<Real>;
  using Spinor = WeylSpinor<Real>;

  BT_KERNEL explicit Slots(double* start) : start_{start} {}
  BT_KERNEL Slots operator+(std::ptrdiff_t slots) const { return Slots{start_ + slots * Stride}; }
  BT_KERNEL Slots operator+(Offset offset) const { return Slots{start_ + offset.doubles}; }

  BT_KERNEL Real operator[](std::ptrdiff_t slot) const {
    if constexpr (N == 1) {
      return start_[slot * Stride];
    } else {
      return Real::load(start_ + slot * Stride);
    }
  }
  BT_KERNEL void set(std::ptrdiff_t slot, Real value) const {
    if constexpr (N == 1) {
      start_[slot * Stride] = value;
    } else {
      value.store(start_ + slot * Stride);
    }
  }

  BT_KERNEL Complex<Real> complex() const { return {(*this)[0], (*this)[1]}; }
  BT_KERNEL Spinor spinor() const { return {complex(), (*this + 2).complex()}; }
  BT_KERNEL Vector vector() const { return {(*this)[0], {(*this)[1], (*this)[2], (*this)[3]}}; }

  BT_KERNEL void set(const Complex<Real>& value) const {
    set(0, value.re);
    set(1, value.im);
  }
  BT_KERNEL void set(const Spinor& value) const {
    set(value.up);
    (*this + 2).set(value.down);
  }
  BT_KERNEL void set(const Vector& value) const {
    set(0, value.e);
    set(1, value.p.x);
    set(2, value.p.y);
    set(3, value.p.z);
  }

private:
  double* start_;
};

/// Calls visit(current, offset) for each spin state of a block of vectors or spinors, or for every second one
/// with a `Step` of 8. The offsets, in slots, are the subsets of `bits` in rising order, so those of a
/// vertex's inputs add up to the offset of its result.
template <int Step = 4, class Place, class Visit>
BT_KERNEL void forEachState(Place block, std::ptrdiff_t bits, Visit visit) {
  static_assert((Place::stride & (Place::stride - 1)) == 0);
  const std::ptrdiff_t scaledBits = bits * Place::stride;
  std::ptrdiff_t offset = 0;
  do {
    visit(block, Offset{offset});
    block = block + Step;
    offset = (offset - scaledBits) & scaledBits;
  } while (offset != 0);
}

/// Calls visit(place, width) for runs of slots that cover `length`: 1, 2, 4 or a multiple of `fullTile`.
template <class Place, class Visit>
BT_KERNEL void forEachTile(Place start, int length, Visit visit) {
  if (length >= fullTile) {
    for (int first = 0; first < length; first += fullTile) {
      visit(start + first, std::integral_constant<int, fullTile>{});
    }
  } else if (length == 4) {
    visit(start, std::integral_constant<int, 4>{});
  } else if (length == 2) {
    visit(start, std::integral_constant<int, 2>{});
  } else {
    visit(start, std::integral_constant<int, 1>{});
  }
}

}  // namespace bt::amplitude
