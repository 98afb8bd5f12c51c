#pragma once

// The steps that take the independent primitives to all; see GluonRelations.h.

#include "Core/Amplitude/detail/Instruction.h"
#include "Core/Amplitude/detail/Slots.h"

namespace bt::amplitude {

template <class Place>
BT_KERNEL void invariants(Place slots, const Instruction& step, Span<const Indices> table) {
  const Place momenta = slots + step.in[0];
  const Place out = slots + step.out;
  for (int i = step.numbers[0]; i < step.numbers[1]; ++i) {
    const Indices entry = table[i];
    out.set(entry.c, contract((momenta + entry.a).vector(), (momenta + entry.b).vector()));
  }
  for (int i = step.numbers[1]; i < step.numbers[2]; ++i) {
    const Indices entry = table[i];
    out.set(entry.c, out[entry.a] + out[entry.b]);
  }
}

/// Solves each row for its first primitive, over `Width` consecutive slots.
template <int Width, class Place>
BT_KERNEL void solveRows(Place amplitudes, std::ptrdiff_t stride, Place factors, Span<const Indices> rows) {
  using Real = typename Place::Real;
  const Indices* entry = rows.data();
  const Indices* const end = entry + rows.size();
  while (entry != end) {
    const Indices head = *entry++;
    const Real scale = -1.0 / factors[head.b];
    Real sums[Width] = {};
    for (const Indices* const last = entry + head.c; entry != last; ++entry) {
      const Real factor = factors[entry->b];
      const Place amplitude = amplitudes + entry->a * stride;
      BT_UNROLL
      for (int i = 0; i < Width; ++i) {
        sums[i] = fma(factor, amplitude[i], sums[i]);
      }
    }
    const Place target = amplitudes + head.a * stride;
    BT_UNROLL
    for (int i = 0; i < Width; ++i) {
      target.set(i, scale * sums[i]);
    }
  }
}

template <class Place>
BT_KERNEL void relate(Place slots, const Instruction& step, Span<const Indices> table) {
  const auto rows = table.slice(step.numbers[0], step.numbers[1] - step.numbers[0]);
  forEachTile(slots + step.out, step.states[0] + 1, [&](Place some, auto width) {
    solveRows<decltype(width)::value>(some, step.numbers[2], slots + step.in[0], rows);
  });
}

/// Rounding errors grow where the terms of a relation cancel, as between partons far apart in rapidity. This
/// follows their variance through the rows, and adds to `out` by how much it exceeds the limit.
template <class Place>
BT_KERNEL void checkRelations(Place slots, const Instruction& step, Span<const Indices> table) {
  using Real = typename Place::Real;
  constexpr double largestGrowth = 3e4;
  const Place factors = slots + step.in[0];
  const Place variances = slots + step.in[2];
  Real signal{0};
  for (int primitive = 0; primitive < step.states[1]; ++primitive) {
    Real size2{0};
    forEachTile(slots + step.in[1] + primitive * step.numbers[2], step.states[0] + 1,
                [&](Place some, auto width) {
                  BT_UNROLL
                  for (int i = 0; i < decltype(width)::value; ++i) {
                    size2 = fma(some[i], some[i], size2);
                  }
                });
    variances.set(primitive, size2);
    signal += size2;
  }
  Real excess = step.adds ? slots[step.out] : Real{0};
  for (int entry = step.numbers[0]; entry < step.numbers[1];) {
    const Indices head = table[entry++];
    Real sum{0};
    for (const int last = entry + head.c; entry < last; ++entry) {
      sum = fma(square(factors[table[entry].b]), variances[table[entry].a], sum);
    }
    const Real variance = sum * (1.0 / square(factors[head.b]));
    variances.set(head.a, variance);
    excess += variance;
  }
  slots.set(step.out, fnma(signal, Real{largestGrowth * largestGrowth}, excess));
}

/// The scalar product of two amplitudes, as real vectors whose length is a multiple of `fullTile`.
template <class Place>
BT_KERNEL typename Place::Real overlapOf(Place a, Place b, int length) {
  constexpr int chains = 4;
  typename Place::Real sums[chains] = {};
  for (int first = 0; first < length; first += fullTile) {
    BT_UNROLL
    for (int i = 0; i < fullTile; ++i) {
      sums[i % chains] = fma((a + first)[i], (b + first)[i], sums[i % chains]);
    }
  }
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/// The modified Gram-Schmidt method. Unlike a factor of the matrix of all overlaps, its coordinates lose no
/// more digits in later cancellations than the amplitudes themselves would.
template <class Place>
BT_KERNEL void triangulate(Place slots, const Instruction& step, Span<const Indices> table) {
  using Real = typename Place::Real;
  constexpr double negligible = 1e-280;
  const auto entries = table.slice(step.numbers[0], step.numbers[1] - step.numbers[0]);
  const Place amplitudes = slots + step.in[0];
  const Place out = slots + step.out;
  const int length = step.states[0] + 1;
  for (int i = 0; i < entries.size(); ++i) {
    const Place axis = amplitudes + entries[i].a;
    const Real size2 = overlapOf(axis, axis, length);
    const Real size = sqrt(size2);
    const Real inverse = select(size2 > Real{negligible}, 1.0 / size2, Real{0});
    out.set(entries[i].b + i, size);
    for (int slot = i + 1; slot < step.numbers[2]; ++slot) {
      out.set(entries[i].b + slot, Real{0});
    }
    for (int j = i + 1; j < entries.size(); ++j) {
      const Place other = amplitudes + entries[j].a;
      const Real share = overlapOf(axis, other, length) * inverse;
      out.set(entries[j].b + i, share * size);
      for (int first = 0; first < length; first += fullTile) {
        BT_UNROLL
        for (int slot = 0; slot < fullTile; ++slot) {
          (other + first).set(slot, fnma(share, (axis + first)[slot], (other + first)[slot]));
        }
      }
    }
  }
}

}  // namespace bt::amplitude
