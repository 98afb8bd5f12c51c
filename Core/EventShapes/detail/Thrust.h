#pragma once

// The iterative search for the direction n that maximises sum |p.n|, with the starting points and the
// stopping rule of Rivet's Thrust projection. Like that, it can end on a local maximum.

#include "Core/EventShapes/TileLanes.h"
#include "Core/EventShapes/detail/Tagged.h"

namespace bt::detail {

template <class Real>
struct ThrustAxis {
  ThreeVector<Real> direction;
  Real sum;  ///< of |p.n|
};

template <class Real>
BT_KERNEL ThreeVector<Real> zeroVector() {
  return {Real{0}, Real{0}, Real{0}};
}

/// A vector across the thrust axis.
template <class Real>
struct PlaneVector {
  Real x, y;

  BT_KERNEL friend PlaneVector operator+(const PlaneVector& a, const PlaneVector& b) {
    return {a.x + b.x, a.y + b.y};
  }
  BT_KERNEL friend PlaneVector operator-(const PlaneVector& a) { return {-a.x, -a.y}; }
  BT_KERNEL friend Real dot(const PlaneVector& a, const PlaneVector& b) { return fma(a.x, b.x, a.y * b.y); }
  BT_KERNEL friend Real cross(const PlaneVector& a, const PlaneVector& b) {
    return fma(a.x, b.y, -(a.y * b.x));
  }
  BT_KERNEL friend PlaneVector select(MaskOf<Real> mask, const PlaneVector& yes, const PlaneVector& no) {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y)};
  }
};

template <class Real>
BT_KERNEL Real squaredCross(const PlaneVector<Real>& a, const PlaneVector<Real>& b) {
  return square(cross(a, b));
}

template <class Real>
BT_KERNEL Real squaredCross(const ThreeVector<Real>& a, const ThreeVector<Real>& b) {
  return dot(cross(a, b), cross(a, b));
}

/// `value`, with its sign turned if that of `sign` is minus.
template <class Real>
BT_KERNEL Real timesSignOf(Real sign, Real value) {
  return bitCast<double>((bitCast<std::uint64_t>(sign) & std::uint64_t{1} << 63) ^
                         bitCast<std::uint64_t>(value));
}

/// Makes a scalar product of 0 negative, at no cost.
inline constexpr double belowZero = -1e-300;

/// p if it points along n, and else -p.
template <class Real>
BT_KERNEL PlaneVector<Real> turnedTo(const PlaneVector<Real>& n, const PlaneVector<Real>& p) {
  const Real along = fma(p.x, n.x, fma(p.y, n.y, Real{belowZero}));
  return {timesSignOf(along, p.x), timesSignOf(along, p.y)};
}

template <class Real>
BT_KERNEL ThreeVector<Real> turnedTo(const ThreeVector<Real>& n, const ThreeVector<Real>& p) {
  const Real along = fma(p.x, n.x, fma(p.y, n.y, fma(p.z, n.z, Real{belowZero})));
  return {timesSignOf(along, p.x), timesSignOf(along, p.y), timesSignOf(along, p.z)};
}

/// The places of the three largest keys that it was offered, which are not negative. Of equal keys the
/// earlier wins.
template <class Real>
class LeadingThree {
public:
  BT_KERNEL void offer(Real key) {
    Real loser = Tagged::with(tag_, key);
    tag_ -= std::uint64_t{1};
    BT_UNROLL
    for (Real& leader : leaders_) {
      const Real before = leader;
      leader = max(loser, before);
      loser = min(before, loser);
    }
  }

  BT_KERNEL IntOf<Real> operator[](int rank) const {
    return int{Tagged::mask} - Tagged::tagOf(leaders_[rank]);
  }

private:
  Tagged::Bits<Real> tag_{Tagged::mask};
  Real leaders_[3] = {bitCast<double>(tag_), bitCast<double>(tag_), bitCast<double>(tag_)};
};

/// The longest sum of the particles' vectors, each with either sign, that the iteration finds. It needs three
/// particles or more, and reads zeros up to the end of the last block of rows.
template <int N, class VectorAt, class GatherVector>
BT_KERNEL auto longestSignedSum(const TileLanes<N>& lanes, const LeadingThree<Doubles<N>>& leading,
                                VectorAt vectorAt, GatherVector gatherVector) {
  using Real = Doubles<N>;
  using Vector = decltype(vectorAt(0));
  constexpr double settledAngle = 1e-5;
  constexpr double mostSteps = 100;  // the sum rises at every step, so only rounding noise gets this far
  const Vector first = gatherVector(leading[0]);
  const Vector second = gatherVector(leading[1]);
  const Vector third = gatherVector(leading[2]);

  // Each lane goes through the four starts at its own pace.
  Vector best{};
  Real bestSquare{0};
  Real knownEnd{-1};  // the squared length of a sum that leads to itself
  Real start = select(lanes.counts() > 2.0, Real{0}, Real{4});
  Real steps{0};
  Vector sum = -first + -second + -third;
  do {
    Vector even{};
    Vector odd{};
    static_assert(rowBlock == 4);
    for (int particle = 0; particle < lanes.longest(); particle += rowBlock) {
      even = even + turnedTo(sum, vectorAt(particle)) + turnedTo(sum, vectorAt(particle + 2));
      odd = odd + turnedTo(sum, vectorAt(particle + 1)) + turnedTo(sum, vectorAt(particle + 3));
    }
    const Vector next = even + odd;
    const Real before = dot(sum, sum);
    const Real after = dot(next, next);
    steps += 1.0;
    // A start that meets the end of an earlier one needs no step to show that it stays there.
    const auto goesOn = squaredCross(sum, next) > settledAngle * settledAngle * before * after &&
                        after != knownEnd && steps < mostSteps;
    const auto better = !goesOn && after > bestSquare && start < 4.0;
    const Vector nextStart =
        select(start == 1.0, -first, first) + select(start == 0.0, -second, second) + -third;
    sum = select(goesOn, next, nextStart);
    best = select(better, next, best);
    bestSquare = select(better, after, bestSquare);
    knownEnd = select(after == before, max(after, knownEnd), knownEnd);
    start += oneIf<Real>(!goesOn);
    steps = select(goesOn, steps, Real{0});
  } while (any(start < 4.0));
  return best;
}

/// As in Rivet, the axis of two particles is along the first, and fewer have none.
template <int N>
BT_KERNEL ThrustAxis<Doubles<N>> findThrust(const TileLanes<N>& lanes,
                                            const LeadingThree<Doubles<N>>& leading) {
  using Real = Doubles<N>;
  const ThreeVector<Real> sum = longestSignedSum(
      lanes, leading, [&](int particle) { return lanes.momentum(particle); },
      [&](Ints<N> particle) { return lanes.gatherMomentum(particle); });
  const ThreeVector<Real> direction = unit(select(lanes.counts() > 2.0, sum, lanes.momentum(0)));
  return {select(lanes.counts() >= 2.0, direction, zeroVector<Real>()), length(sum)};
}

}  // namespace bt::detail
