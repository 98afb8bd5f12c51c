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

namespace detail {

/// For each pattern of eight flags, the lanes that are set. Highway 1.0 builds its own on the stack in each
/// call.
struct ChosenLanes {
  std::uint8_t of[256][8]{};

  constexpr ChosenLanes() {
    for (int flags = 0; flags < 256; ++flags) {
      for (int lane = 0, count = 0; lane < 8; ++lane) {
        if ((flags >> lane & 1) != 0) {
          of[flags][count++] = static_cast<std::uint8_t>(lane);
        }
      }
    }
  }
};

inline constexpr ChosenLanes chosenLanes;

}  // namespace detail

template <int N>
BT_KERNEL int storeChosen(Simd<int, N> values, SimdMask<4, N> chosen, int* to) {
  if constexpr (detail::Paired<sizeof(int), N>) {
    const int first = storeChosen(values.low, chosen.low, to);
    return first + storeChosen(values.high, chosen.high, to + first);
  } else if constexpr (N <= 8) {
    const hn::FixedTag<int, N> tag;
    const std::uint64_t flags = laneBits(chosen);
    const auto lanes =
        hn::PromoteTo(tag, hn::LoadU(hn::FixedTag<std::uint8_t, N>{}, detail::chosenLanes.of[flags]));
    hn::StoreU(hn::TableLookupLanes(values.raw, hn::IndicesFromVec(tag, lanes)), tag, to);
    return __builtin_popcountll(flags);
  } else {
    return static_cast<int>(hn::CompressStore(values.raw, chosen.raw, hn::FixedTag<int, N>{}, to));
  }
}

#endif

}  // namespace bt
