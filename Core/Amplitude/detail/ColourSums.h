#pragma once

#include <algorithm>

#include "Core/Amplitude/detail/Instruction.h"
#include "Core/Amplitude/detail/Slots.h"

namespace bt::amplitude {

/// The Walsh-Hadamard transform of `Count` amplitudes, `stride` slots apart, for each of their slots.
template <int Count, class Place>
BT_KERNEL void transformAmplitudes(Place amplitudes, int stride, int length) {
  for (int slot = 0; slot < length; ++slot) {
    typename Place::Real values[Count];
    BT_UNROLL
    for (int i = 0; i < Count; ++i) {
      values[i] = amplitudes[i * stride + slot];
    }
    BT_UNROLL
    for (int bit = 1; bit < Count; bit *= 2) {
      BT_UNROLL
      for (int i = 0; i < Count; ++i) {
        if ((i & bit) == 0) {
          const auto difference = values[i] - values[i + bit];
          values[i] += values[i + bit];
          values[i + bit] = difference;
        }
      }
    }
    BT_UNROLL
    for (int i = 0; i < Count; ++i) {
      amplitudes.set(i * stride + slot, values[i]);
    }
  }
}

template <class Place>
BT_KERNEL void butterflies(Place slots, const Instruction& step) {
  const int length = step.states[0] + 1;
  if (step.numbers[0] == 8) {
    transformAmplitudes<8>(slots + step.out, step.numbers[2], length);
  } else {
    transformAmplitudes<4>(slots + step.out, step.numbers[2], length);
  }
}

/// The sum of the squares of each row's combination of amplitudes, over `Width` consecutive slots.
template <int Width, class Place>
BT_KERNEL typename Place::Real squaresOfRows(Place amplitudes, std::ptrdiff_t stride,
                                             Span<const ColourEntry> entries) {
  using Real = typename Place::Real;
  constexpr int chains = std::min(Width, 4);
  Real totals[chains] = {};
  const ColourEntry* entry = entries.data();
  const ColourEntry* const end = entry + entries.size();
  while (entry != end) {
    Real sums[Width] = {};
    do {
      const Real coefficient{entry->coefficient};
      const Place amplitude = amplitudes + entry->primitive * stride;
      BT_UNROLL
      for (int i = 0; i < Width; ++i) {
        sums[i] = fma(coefficient, amplitude[i], sums[i]);
      }
    } while (!(entry++)->endsRow);
    BT_UNROLL
    for (int i = 0; i < Width; ++i) {
      totals[i % chains] = fma(sums[i], sums[i], totals[i % chains]);
    }
  }
  BT_UNROLL
  for (int i = 1; i < chains; ++i) {
    totals[0] += totals[i];
  }
  return totals[0];
}

template <class Place>
BT_KERNEL void sumSquares(Place slots, const Instruction& step, Span<const ColourEntry> table) {
  using Real = typename Place::Real;
  const auto entries = table.slice(step.numbers[0], step.numbers[1] - step.numbers[0]);
  Real total = step.adds ? slots[step.out] : Real{0};
  forEachTile(slots + step.in[0], step.states[0] + 1, [&](Place some, auto width) {
    total += squaresOfRows<decltype(width)::value>(some, step.numbers[2], entries);
  });
  slots.set(step.out, total);
}

}  // namespace bt::amplitude
