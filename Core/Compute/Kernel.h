#pragma once

// What a kernel's declaration needs. It holds no lane type, so host code can include it.

#include <cassert>
#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__
#define BT_KERNEL __host__ __device__ __forceinline__
#elif defined(__OPTIMIZE__) && defined(NDEBUG)
#define BT_KERNEL [[gnu::always_inline]] inline
#else
#define BT_KERNEL inline
#endif

/// Put before a loop with a constant trip count, so that its arrays live in registers.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define BT_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define BT_UNROLL
#else
#define BT_UNROLL _Pragma("GCC unroll 32")
#endif

namespace bt {

/// A view of memory that kernels can reach. On a GPU the host cannot read it.
template <class T>
class Span {
public:
  constexpr Span() = default;
  BT_KERNEL constexpr Span(T* data, int size) : data_{data}, size_{size} {}

  template <class Mutable, std::enable_if_t<std::is_same_v<const Mutable, T>, int> = 0>
  BT_KERNEL constexpr Span(Span<Mutable> other) : data_{other.data()}, size_{other.size()} {}

  BT_KERNEL T& operator[](int index) const {
    assert(index >= 0 && index < size_);
    return data_[index];
  }
  BT_KERNEL T* data() const { return data_; }
  BT_KERNEL int size() const { return size_; }
  BT_KERNEL bool empty() const { return size_ == 0; }
  BT_KERNEL Span slice(int first, int count) const {
    assert(first >= 0 && count >= 0 && first + count <= size_);
    return {data_ + first, count};
  }
  BT_KERNEL Span first(int count) const { return slice(0, count); }

private:
  T* data_ = nullptr;
  int size_ = 0;
};

/// The N consecutive items that one call of a kernel handles; see Items.h.
template <int N>
class Items;

/// How a kernel fills the lanes of the `cpu` backend.
enum class Lanes {
  floats,   ///< `template <int N> void operator()(Items<N>) const`, N floats to a vector
  doubles,  ///< the same, N doubles to a vector
  one,      ///< `void operator()(int item) const`, for work where lanes do not pay
};

/// Every kernel is a trivially copyable struct of its arguments, with a `static constexpr KernelInfo info`.
struct KernelInfo {
  const char* package;  ///< the name given to bt_add_kernels
  const char* name;     ///< unique in the package
  Lanes lanes = Lanes::floats;
  int grain = 8192;  ///< items worth a thread's while; a multiple of 16 x `vectors` unless there is one lane
  int vectors = 1;   ///< 1, 2 or 4 vectors of items to a call; more hide the latency of long chains
};

/// The row of an offsets table that holds `item`: offsets[row] <= item < offsets[row + 1].
BT_KERNEL int rowOf(Span<const int> offsets, int item) {
  int low = 0;
  int high = offsets.size() - 1;
  while (high - low > 1) {
    const int middle = low + (high - low) / 2;
    (offsets[middle] <= item ? low : high) = middle;
  }
  return low;
}

}  // namespace bt
