#pragma once

// Forms that keep their digits in float, and sums that lose none.

#include "Core/Compute/QuickMath.h"

namespace bt::em::detail {

/// (1 - exp(-x)) / x.
template <RealLane Real>
BT_KERNEL Real expRatio(Real x) {
  const Real series = fma(x, fma(x, fma(x, fma(x, 1.0F / 120, -1.0F / 24), 1.0F / 6), -0.5F), 1.0F);
  const auto small = abs(x) < 0.1F;
  return all(small) ? series : select(small, series, (1.0F - quickExp(-x)) / x);
}

/// -ln(1 - x) / x. From x = 1 on, it is that of the largest float below 1.
template <RealLane Real>
BT_KERNEL Real logRatio(Real x) {
  const Real series = fma(x, fma(x, fma(x, fma(x, 0.2F, 0.25F), 1.0F / 3), 0.5F), 1.0F);
  const auto small = abs(x) < 0.05F;
  return all(small) ? series : select(small, series, -quickLog(max(1.0F - x, 0x1p-24F)) / x);
}

/// For x > 0.
template <RealLane Real>
BT_KERNEL Real floatBelow(Real x) {
  return bitCast<float>(bitCast<int>(x) - 1);
}

/// Two floats whose exact sum is known.
template <class Real>
struct Parts {
  Real part, rest;
};

/// Takes about `wanted` from `total`. The part is rounded so that the rest is a float too.
template <RealLane Real>
BT_KERNEL Parts<Real> splitExactly(Real total, Same<Real> wanted) {
  const Real rest = clamp(total - wanted, 0.0F, total);
  return {total - rest, rest};
}

/// The same with a random rounding, which keeps the mean of parts that are smaller than the total's last bit.
template <RealLane Real>
BT_KERNEL Parts<Real> splitExactly(Real total, Same<Real> wanted, Same<Real> uniform) {
  return splitExactly(total, fma(uniform - 0.5F, total - floatBelow(total), wanted));
}

/// a + b > 0, rounded down, and what the rounding leaves.
template <RealLane Real>
BT_KERNEL Parts<Real> sumExactly(Real a, Same<Real> b) {
  const auto ordered = abs(a) >= abs(b);
  const Real large = select(ordered, a, b);
  const Real small = select(ordered, b, a);
  const Real nearest = large + small;
  const Real sum = select(nearest - large > small, floatBelow(nearest), nearest);
  return {sum, small - (sum - large)};
}

}  // namespace bt::em::detail
