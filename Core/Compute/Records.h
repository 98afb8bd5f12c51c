#pragma once

// Moves between lanes and scattered records, which are cheaper than one gather for each field. The arrays
// must be smaller than 32 GiB, and items may name the same record only to store the same values.

#include "Core/Compute/Lane.h"

namespace bt {

/// Fetches and stores parts of one record in each lane. It finds the records' places once, which halves the
/// instructions of a part beside gatherQuad's.
template <class Record, int N>
class RecordPicker;

template <class Record>
class RecordPicker<Record, 1> {
public:
  BT_KERNEL RecordPicker(Span<Record> records, int index) : records_{records}, index_{index} {}

  /// The four elements that start at byte 16 * quad.
  template <class T>
  BT_KERNEL Quad<T> load(int quad) const {
    return detail::loadQuad<T>(records_[index_], quad);
  }
  BT_KERNEL Quad<float> floats(int quad) const { return load<float>(quad); }
  BT_KERNEL Quad<double> doubles(int quad) const { return load<double>(quad); }

  template <class T>
  BT_KERNEL void store(int quad, const Quad<T>& values) const {
    detail::storeQuad(records_[index_], quad, values);
  }

private:
  Span<Record> records_;
  int index_;
};

#ifdef HWY_LANES
template <class Record, int N>
class RecordPicker {
public:
  BT_KERNEL RecordPicker(Span<Record> records, Ints<N> index) : places_{records, index} {}

  template <class T>
  BT_KERNEL Quad<Simd<T, N>> load(int quad) const {
    return detail::loadQuads<T, N>(places_.template from<T>(quad));
  }
  BT_KERNEL Quad<Floats<N>> floats(int quad) const { return load<float>(quad); }
  BT_KERNEL Quad<Doubles<N>> doubles(int quad) const { return load<double>(quad); }

  template <class T>
  BT_KERNEL void store(int quad, const Quad<Simd<T, N>>& values) const {
    detail::storeQuads(values, places_.template from<T>(quad));
  }

private:
  detail::RecordPlaces<Record, N> places_;
};
#endif

template <class Record, class Int>
BT_KERNEL RecordPicker<Record, widthOf<Int>> recordsAt(Span<Record> records, Int index) {
  return {records, index};
}

/// Four doubles or four ints that lie together in memory.
template <class T>
struct alignas(16) Packed {
  T a, b, c, d;
};

template <class T, class Int>
BT_KERNEL Quad<LaneLike<T, Int>> gatherPacked(Span<const Packed<T>> records, Int index) {
  return recordsAt(records, index).template load<T>(0);
}

template <class T, class Int>
BT_KERNEL void scatterPacked(Span<Packed<T>> records, Int index, const Quad<LaneLike<T, Int>>& values) {
  recordsAt(records, index).store(0, values);
}

}  // namespace bt
