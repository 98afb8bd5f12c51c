#pragma once

// Moves between lanes and records of four elements. Each lane's record is at `start(lane)`. Vectors are put
// together from 128-bit blocks and then transposed, which is far cheaper than four gathers.

#include "Core/Compute/detail/PairedLane.h"

namespace bt {
namespace detail {

/// The blocks come from the records of every so many lanes: as many as a block has elements.
template <class T, int N, class Start>
BT_KERNEL auto loadBlocks(const Start& start, int lane, int offset = 0) {
  const hn::FixedTag<T, N> tag;
  if constexpr (N * sizeof(T) == 16) {
    return hn::LoadU(tag, start(lane) + offset);
  } else {
    return hn::Combine(tag, loadBlocks<T, N / 2>(start, lane + N / 2, offset),
                       loadBlocks<T, N / 2>(start, lane, offset));
  }
}

template <class T, int N, class Start>
BT_KERNEL void storeBlocks(Simd<T, N> blocks, const Start& start, int lane, int offset = 0) {
  if constexpr (N * sizeof(T) == 16) {
    blocks.store(start(lane) + offset);
  } else {
    storeBlocks(blocks.lowHalf(), start, lane, offset);
    storeBlocks(blocks.highHalf(), start, lane + N / 2, offset);
  }
}

/// A 4 x 4 transposition within each block of 32-bit elements.
template <class T, int N>
BT_KERNEL Quad<Simd<T, N>> transposeBlocks(const Quad<Simd<T, N>>& rows) {
  const hn::FixedTag<T, N> tag;
  const auto lowAC = hn::InterleaveLower(tag, rows.a.raw, rows.c.raw);
  const auto lowBD = hn::InterleaveLower(tag, rows.b.raw, rows.d.raw);
  const auto highAC = hn::InterleaveUpper(tag, rows.a.raw, rows.c.raw);
  const auto highBD = hn::InterleaveUpper(tag, rows.b.raw, rows.d.raw);
  return {hn::InterleaveLower(tag, lowAC, lowBD), hn::InterleaveUpper(tag, lowAC, lowBD),
          hn::InterleaveLower(tag, highAC, highBD), hn::InterleaveUpper(tag, highAC, highBD)};
}

/// The records of N lanes, from `lane` on.
template <class T, int N, class Start>
BT_KERNEL Quad<Simd<T, N>> loadQuads(const Start& start, int lane = 0) {
  if constexpr (Paired<sizeof(T), N>) {
    const auto low = loadQuads<T, N / 2>(start, lane);
    return joinHalves(low, loadQuads<T, N / 2>(start, lane + N / 2));
  } else if constexpr (sizeof(T) == 8) {
    const hn::FixedTag<T, N> tag;
    const auto evenAB = loadBlocks<T, N>(start, lane);
    const auto oddAB = loadBlocks<T, N>(start, lane + 1);
    const auto evenCD = loadBlocks<T, N>(start, lane, 2);
    const auto oddCD = loadBlocks<T, N>(start, lane + 1, 2);
    return {hn::InterleaveLower(tag, evenAB, oddAB), hn::InterleaveUpper(tag, evenAB, oddAB),
            hn::InterleaveLower(tag, evenCD, oddCD), hn::InterleaveUpper(tag, evenCD, oddCD)};
  } else if constexpr (N == 2) {
    const T* low = start(lane);
    const T* high = start(lane + 1);
    const T fields[] = {low[0], high[0], low[1], high[1], low[2], high[2], low[3], high[3]};
    using Pair = Simd<T, N>;
    return {Pair::load(fields), Pair::load(fields + 2), Pair::load(fields + 4), Pair::load(fields + 6)};
  } else {
    return transposeBlocks<T, N>({loadBlocks<T, N>(start, lane), loadBlocks<T, N>(start, lane + 1),
                                  loadBlocks<T, N>(start, lane + 2), loadBlocks<T, N>(start, lane + 3)});
  }
}

template <class T, int N, class Start>
BT_KERNEL void storeQuads(const Quad<Simd<T, N>>& values, const Start& start, int lane = 0) {
  const auto& [a, b, c, d] = values;
  if constexpr (Paired<sizeof(T), N>) {
    storeQuads<T, N / 2>({a.low, b.low, c.low, d.low}, start, lane);
    storeQuads<T, N / 2>({a.high, b.high, c.high, d.high}, start, lane + N / 2);
  } else if constexpr (sizeof(T) == 8 && N == 4) {
    // Whole records: on Zen, storing a vector's upper half costs twice as much as storing all of it.
    const hn::FixedTag<T, N> tag;
    const auto lowAC = hn::ConcatLowerLower(tag, c.raw, a.raw);
    const auto lowBD = hn::ConcatLowerLower(tag, d.raw, b.raw);
    const auto highAC = hn::ConcatUpperUpper(tag, c.raw, a.raw);
    const auto highBD = hn::ConcatUpperUpper(tag, d.raw, b.raw);
    hn::StoreU(hn::InterleaveLower(tag, lowAC, lowBD), tag, start(lane));
    hn::StoreU(hn::InterleaveUpper(tag, lowAC, lowBD), tag, start(lane + 1));
    hn::StoreU(hn::InterleaveLower(tag, highAC, highBD), tag, start(lane + 2));
    hn::StoreU(hn::InterleaveUpper(tag, highAC, highBD), tag, start(lane + 3));
  } else if constexpr (sizeof(T) == 8) {
    const hn::FixedTag<T, N> tag;
    storeBlocks<T, N>(hn::InterleaveLower(tag, a.raw, b.raw), start, lane);
    storeBlocks<T, N>(hn::InterleaveLower(tag, c.raw, d.raw), start, lane, 2);
    storeBlocks<T, N>(hn::InterleaveUpper(tag, a.raw, b.raw), start, lane + 1);
    storeBlocks<T, N>(hn::InterleaveUpper(tag, c.raw, d.raw), start, lane + 1, 2);
  } else if constexpr (N == 2) {
    for (int own = 0; own < N; ++own) {
      const T fields[] = {laneAt(a, own), laneAt(b, own), laneAt(c, own), laneAt(d, own)};
      std::memcpy(start(lane + own), fields, sizeof(fields));
    }
  } else {
    const Quad<Simd<T, N>> rows = transposeBlocks(values);
    storeBlocks(rows.a, start, lane);
    storeBlocks(rows.b, start, lane + 1);
    storeBlocks(rows.c, start, lane + 2);
    storeBlocks(rows.d, start, lane + 3);
  }
}

/// The places of records[index], worked out once and on lanes. The array must be smaller than 32 GiB.
template <class Record, int N>
class RecordPlaces {
public:
  BT_KERNEL RecordPlaces(Span<Record> records, Simd<int, N> index) : records_{records.data()} {
    static_assert(alignof(Record) >= 16);
    assert(allWithin(index, records.size()));
    (bitCast<std::uint32_t>(index) * std::uint32_t{sizeof(Record) / 8}).store(eights_);
    keepInMemory(eights_);
  }

  /// A `start` for the elements from byte 16 * quad on.
  template <class T>
  BT_KERNEL auto from(int quad) const {
    auto* first = reinterpret_cast<ConstLike<Record, T>*>(records_) + quad * std::ptrdiff_t{16 / sizeof(T)};
    return [this, first](int lane) { return first + std::size_t{eights_[lane]} * (8 / sizeof(T)); };
  }

private:
  Record* records_;
  std::uint32_t eights_[N];  ///< in units of 8 bytes, which an address can scale by
};

/// A `start` for the floats from byte 16 * quad on, in an array of any size.
template <class Record, int N>
BT_KERNEL auto floatsAt(Span<Record> records, const std::size_t (&offsets)[N], int quad) {
  auto* first = reinterpret_cast<ConstLike<Record, float>*>(records.data()) + std::ptrdiff_t{4} * quad;
  return [&offsets, first](int lane) { return first + offsets[lane]; };
}

}  // namespace detail

template <class Record, int N>
BT_KERNEL Quad<Simd<float, N>> gatherQuad(Span<Record> records, Simd<int, N> index, int quad) {
  assert(detail::allWithin(index, records.size()));
  std::size_t offsets[N];
  detail::findRecords<Record>(index, offsets);
  return detail::loadQuads<float, N>(detail::floatsAt(records, offsets, quad));
}

template <class Record, int N>
BT_KERNEL void scatterQuad(Span<Record> records, Simd<int, N> index, int quad,
                           const Quad<Simd<float, N>>& values) {
  assert(detail::allWithin(index, records.size()));
  std::size_t offsets[N];
  detail::findRecords<Record>(index, offsets);
  detail::storeQuads(values, detail::floatsAt(records, offsets, quad));
}

}  // namespace bt
