#pragma once

#include "Core/Compute/Atomic.h"
#include "Core/Compute/Lane.h"

namespace bt {

/// The consecutive items that one call of a kernel handles, one to a lane. At the end of a launch the spare
/// lanes repeat the last item and are never stored, so a kernel needs no code for them.
template <int N>
class Items {
public:
  BT_KERNEL Items(int first, int count) : first_{first}, count_{count} {}

  BT_KERNEL int first() const { return first_; }
  /// Whether no lane is spare.
  BT_KERNEL bool full() const { return count_ == N; }
  /// One lane's item number.
  BT_KERNEL int at(int lane) const { return first_ + min(lane, count_ - 1); }

  /// Each lane's item number.
  BT_KERNEL Ints<N> index() const {
    if constexpr (N == 1) {
      return first_;
    } else {
      return min(Ints<N>::iota(), count_ - 1) + first_;
    }
  }

  /// values[item + offset].
  template <class T>
  BT_KERNEL Lane<std::remove_const_t<T>, N> load(Span<T> values, int offset = 0) const {
    T* from = values.slice(first_ + offset, count_).data();
    if constexpr (N == 1) {
      return *from;
    } else {
      if (count_ == N) [[likely]] {
        return Simd<std::remove_const_t<T>, N>::load(from);
      }
      return gather(Span<T>{from, count_}, index() - first_);
    }
  }

  /// values[item + offset] = value.
  template <class T>
  BT_KERNEL void store(Span<T> values, Same<Lane<T, N>> value, int offset = 0) const {
    T* to = values.slice(first_ + offset, count_).data();
    if constexpr (N == 1) {
      *to = value;
    } else if (count_ == N) [[likely]] {
      value.store(to);
    } else {
      value.storeFirst(count_, to);
    }
  }

  /// values[where] = value. No two items may name the same place.
  template <class T>
  BT_KERNEL void scatter(Span<T> values, Ints<N> where, Same<Lane<T, N>> value) const {
    if constexpr (N == 1) {
      values[where] = value;
    } else {
      // Spare lanes may write too: they put the last item's value in the last item's place.
      value.scatterTo(values, where);
    }
  }

  /// Adds to a counter, atomically, the number of items whose mask is set.
  template <class Mask>
  BT_KERNEL void count(int& counter, Mask mask) const {
    if (any(mask)) {
      if constexpr (N == 1) {
        fetchAdd(counter, 1);
      } else {
        fetchAdd(counter, mask.countFirst(count_));
      }
    }
  }

private:
  int first_;
  int count_;
};

}  // namespace bt
