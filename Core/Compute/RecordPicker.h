#pragma once

#include "Core/Compute/Lane.h"

namespace bt {

/// Fetches and stores parts of one record in each lane, as gatherQuad and scatterQuad do. It finds the
/// records' places once and on lanes, which halves the instructions of a part. The array must be smaller
/// than 32 GiB, and items may name the same record only to store the same values.
template <class Record, int N>
class RecordPicker;

template <class Record>
class RecordPicker<Record, 1> {
public:
  BT_KERNEL RecordPicker(Span<Record> records, int index) : records_{records}, index_{index} {}

  /// The four floats that start at byte 16 * quad.
  BT_KERNEL Quad<float> floats(int quad) const {
    const Block<float> block = load<float>(quad);
    return {block.of[0], block.of[1], block.of[2], block.of[3]};
  }
  BT_KERNEL void store(int quad, const Quad<float>& values) const {
    store(quad, Block<float>{{values.a, values.b, values.c, values.d}});
  }

  /// The four doubles that start there.
  BT_KERNEL Quad<double> doubles(int quad) const {
    const Block<double> low = load<double>(quad);
    const Block<double> high = load<double>(quad + 1);
    return {low.of[0], low.of[1], high.of[0], high.of[1]};
  }
  BT_KERNEL void store(int quad, const Quad<double>& values) const {
    store(quad, Block<double>{{values.a, values.b}});
    store(quad + 1, Block<double>{{values.c, values.d}});
  }

private:
  /// nvcc moves this in one instruction, where it may carry out a memcpy byte by byte.
  template <class T>
  struct __attribute__((aligned(16), may_alias)) Block {
    T of[16 / sizeof(T)];
  };

  template <class T>
  BT_KERNEL Block<T> load(int quad) const {
    static_assert(alignof(Record) >= 16);
    return reinterpret_cast<const Block<T>*>(&records_[index_])[quad];
  }

  template <class T>
  BT_KERNEL void store(int quad, const Block<T>& block) const {
    reinterpret_cast<Block<T>*>(&records_[index_])[quad] = block;
  }

  Span<Record> records_;
  int index_;
};

#ifdef HWY_LANES

template <class Record, int N>
class RecordPicker {
public:
  BT_KERNEL RecordPicker(Span<Record> records, Ints<N> index) : start_{records.data()} {
    static_assert(alignof(Record) >= 16);
    assert(detail::allWithin(index, records.size()));
    constexpr std::uint32_t stride = sizeof(Record) / 8;
    (bitCast<std::uint32_t>(index) * stride).store(eights_);
    detail::keepInMemory(eights_);
  }

  BT_KERNEL Quad<Floats<N>> floats(int quad) const { return load<float, N>(quad, 0); }
  BT_KERNEL Quad<Doubles<N>> doubles(int quad) const { return load<double, N>(quad, 0); }

  template <class T, int Width>
  BT_KERNEL void store(int quad, const Quad<Simd<T, Width>>& values, int lane = 0) const {
    if constexpr (detail::Paired<sizeof(T), Width>) {
      store(quad, detail::lowHalves(values), lane);
      store(quad, detail::highHalves(values), lane + Width / 2);
    } else if constexpr (sizeof(T) == 4) {
      const auto rows = detail::transposeBlocks(values);
      storeBlocks<T, Width>(rows.a.raw, quad, lane);
      storeBlocks<T, Width>(rows.b.raw, quad, lane + 1);
      storeBlocks<T, Width>(rows.c.raw, quad, lane + 2);
      storeBlocks<T, Width>(rows.d.raw, quad, lane + 3);
    } else {
      const hn::FixedTag<T, Width> tag;
      storeBlocks<T, Width>(hn::InterleaveLower(tag, values.a.raw, values.b.raw), quad, lane);
      storeBlocks<T, Width>(hn::InterleaveLower(tag, values.c.raw, values.d.raw), quad + 1, lane);
      storeBlocks<T, Width>(hn::InterleaveUpper(tag, values.a.raw, values.b.raw), quad, lane + 1);
      storeBlocks<T, Width>(hn::InterleaveUpper(tag, values.c.raw, values.d.raw), quad + 1, lane + 1);
    }
  }

private:
  template <class T>
  BT_KERNEL auto* place(int quad, int lane) const {
    using Element = std::conditional_t<std::is_const_v<Record>, const T, T>;
    return reinterpret_cast<Element*>(start_) + (std::size_t{eights_[lane]} + 2 * quad) * (8 / sizeof(T));
  }

  /// The 128-bit blocks of the vector come from every so many lanes: as many as a block holds.
  template <class T, int Width>
  BT_KERNEL auto loadBlocks(int quad, int lane) const {
    const hn::FixedTag<T, Width> tag;
    if constexpr (Width * sizeof(T) == 16) {
      return hn::LoadU(tag, place<T>(quad, lane));
    } else {
      return hn::Combine(tag, loadBlocks<T, Width / 2>(quad, lane + Width / 2),
                         loadBlocks<T, Width / 2>(quad, lane));
    }
  }

  template <class T, int Width, class Vector>
  BT_KERNEL void storeBlocks(Vector blocks, int quad, int lane) const {
    if constexpr (Width * sizeof(T) == 16) {
      hn::StoreU(blocks, hn::FixedTag<T, Width>{}, place<T>(quad, lane));
    } else {
      const hn::FixedTag<T, Width / 2> half;
      storeBlocks<T, Width / 2>(hn::LowerHalf(half, blocks), quad, lane);
      storeBlocks<T, Width / 2>(hn::UpperHalf(half, blocks), quad, lane + Width / 2);
    }
  }

  template <class T, int Width>
  BT_KERNEL Quad<Simd<T, Width>> load(int quad, int lane) const {
    if constexpr (detail::Paired<sizeof(T), Width>) {
      return detail::joinHalves(load<T, Width / 2>(quad, lane), load<T, Width / 2>(quad, lane + Width / 2));
    } else if constexpr (sizeof(T) == 4) {
      return detail::transposeBlocks<Width>(
          {loadBlocks<T, Width>(quad, lane), loadBlocks<T, Width>(quad, lane + 1),
           loadBlocks<T, Width>(quad, lane + 2), loadBlocks<T, Width>(quad, lane + 3)});
    } else {
      const hn::FixedTag<T, Width> tag;
      const auto evenAB = loadBlocks<T, Width>(quad, lane);
      const auto oddAB = loadBlocks<T, Width>(quad, lane + 1);
      const auto evenCD = loadBlocks<T, Width>(quad + 1, lane);
      const auto oddCD = loadBlocks<T, Width>(quad + 1, lane + 1);
      return {hn::InterleaveLower(tag, evenAB, oddAB), hn::InterleaveUpper(tag, evenAB, oddAB),
              hn::InterleaveLower(tag, evenCD, oddCD), hn::InterleaveUpper(tag, evenCD, oddCD)};
    }
  }

  Record* start_;
  std::uint32_t eights_[N];  ///< where each record starts, in units of 8 bytes, which an address can scale by
};

#endif

template <class Record, class Int>
BT_KERNEL RecordPicker<Record, widthOf<Int>> recordsAt(Span<Record> records, Int index) {
  return {records, index};
}

}  // namespace bt
