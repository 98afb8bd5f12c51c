#pragma once

#include "Core/Compute/Lane.h"

namespace bt::detail {

/// A double whose last bits hold a whole number, so that one `min` or `max` finds a value and whose it is.
/// Values that agree to 4e-9 thus count as equal, and the tag decides.
struct Tagged {
  static constexpr std::uint64_t mask = (1U << 24) - 1;
  static constexpr double wholeNumbers = 0x1p52;  ///< from here on, a double's last bits count ones

  template <class Real>
  using Bits = LaneLike<std::uint64_t, Real>;

  /// A tag of all ones gives NaN.
  template <class Real>
  BT_KERNEL static Real with(Bits<Real> tag, Real value) {
    return bitCast<double>((bitCast<std::uint64_t>(value) & ~mask) | tag);
  }

  template <class Real>
  BT_KERNEL static IntOf<Real> tagOf(Real tagged) {
    if constexpr (widthOf<Real> == 1) {
      return static_cast<int>(bitCast<std::uint64_t>(tagged) & mask);
    } else {
      return convert<int>(with(bitCast<std::uint64_t>(tagged) & mask, Real{wholeNumbers}) - wholeNumbers);
    }
  }

  /// The double that has nothing but the bits of that whole number.
  template <class Real>
  BT_KERNEL static Real alone(Real tag) {
    return bitCast<double>(bitCast<std::uint64_t>(tag + double{wholeNumbers}) & mask);
  }
};

}  // namespace bt::detail
