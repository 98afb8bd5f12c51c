#pragma once

#include "Core/Compute/Lane.h"

namespace bt {

/// Writes the values of the lanes whose flag is set one after the other, and returns their number. `to` must
/// have room for all lanes, and what follows those values is undefined.
BT_KERNEL int storeChosen(int value, bool chosen, int* to) {
  *to = value;
  return chosen ? 1 : 0;
}

#ifdef HWY_LANES

template <int N>
BT_KERNEL int storeChosen(Simd<int, N> values, SimdMask<4, N> chosen, int* to) {
  if constexpr (detail::Paired<sizeof(int), N>) {
    const int first = storeChosen(values.low, chosen.low, to);
    return first + storeChosen(values.high, chosen.high, to + first);
  } else {
    return static_cast<int>(hn::CompressStore(values.raw, chosen.raw, hn::FixedTag<int, N>{}, to));
  }
}

#endif

}  // namespace bt
