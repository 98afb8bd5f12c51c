#pragma once

// Between the transport's records and lanes.

#include "Core/Compute/Items.h"
#include "Core/Compute/Random.h"
#include "Core/Compute/Records.h"
#include "Core/Transport/detail/Track.h"

namespace bt::transport {

template <int N>
using Points = ThreeVector<Doubles<N>>;

template <class To, class From>
BT_KERNEL auto convertEach(const ThreeVector<From>& vector) {
  return ThreeVector<LaneLike<To, From>>{convert<To>(vector.x), convert<To>(vector.y), convert<To>(vector.z)};
}

template <class Real>
BT_KERNEL ThreeVector<Real> vectorIn(const Quad<Real>& quad) {
  return {quad.a, quad.b, quad.c};
}

template <class Real>
BT_KERNEL Quad<Real> quadOf(const ThreeVector<Real>& vector, Same<Real> last) {
  return {vector.x, vector.y, vector.z, last};
}

/// A vector's lanes in memory, where plain code reaches them one by one.
template <class T, int N>
struct Spread {
  T values[N];

  BT_KERNEL explicit Spread(Lane<T, N> lanes) {
    if constexpr (N == 1) {
      values[0] = lanes;
    } else {
      lanes.store(values);
#ifdef HWY_LANES
      detail::keepInMemory(values);
#endif
    }
  }

  BT_KERNEL T& operator[](int lane) {
    return values[lane];
  }
  BT_KERNEL T operator[](int lane) const {
    return values[lane];
  }

  BT_KERNEL Lane<T, N> joined() const {
    if constexpr (N == 1) {
      return values[0];
    } else {
      return Lane<T, N>::load(values);
    }
  }
};

template <class T, int N>
struct SpreadVector {
  Spread<T, N> x, y, z;

  BT_KERNEL explicit SpreadVector(const ThreeVector<Lane<T, N>>& lanes)
      : x{lanes.x}, y{lanes.y}, z{lanes.z} {}
  BT_KERNEL ThreeVector<T> operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }
};

template <int N>
BT_KERNEL int usedLanes(Items<N> items) {
  return laneAt(items.index(), N - 1) - laneAt(items.index(), 0) + 1;
}

/// The lanes among the first `used` whose flag is set, for a range-based loop.
template <int N>
class LaneSet {
public:
  template <class Mask>
  BT_KERNEL LaneSet(Mask mask, int used) : bits_{laneBits(mask) & ((std::uint64_t{1} << used) - 1)} {}

  BT_KERNEL int size() const {
    if constexpr (N == 1) {
      return static_cast<int>(bits_);
    } else {
      return __builtin_popcountll(bits_);
    }
  }
  BT_KERNEL int operator*() const {
    if constexpr (N == 1) {
      return 0;
    } else {
      return __builtin_ctzll(bits_);
    }
  }
  BT_KERNEL LaneSet begin() const { return *this; }
  BT_KERNEL std::uint64_t end() const { return 0; }
  BT_KERNEL bool operator!=(std::uint64_t bits) const { return bits_ != bits; }
  BT_KERNEL void operator++() { bits_ &= bits_ - 1; }

private:
  std::uint64_t bits_;
};

/// The random numbers of the tracks in a vector. All share the module's key; the counter is the track's
/// 96-bit name and the number of its draw. A secondary's name is one of its parent's draws.
template <int N>
class TrackRandom {
public:
  using Real = Floats<N>;

  BT_KERNEL TrackRandom(const RandomKey<>& key, Real draws, const Quad<Real>& name)
      : key_{key},
        counter_{{bitCast<std::uint32_t>(name.a), bitCast<std::uint32_t>(name.b),
                  bitCast<std::uint32_t>(name.c), bitCast<std::uint32_t>(draws)}} {}

  BT_KERNEL RandomBlock<N> block(MaskOf<Real> active) {
    const RandomBlock<N> bits = threefry(key_.broadcast<N>().bits, counter_);
    counter_.word[3] += oneIf<Words<N>>(maskFor<Words<N>>(active));
    const auto word = [&](int which) { return bitCast<float>(bits.word[which]); };
    latest_ = select(active, ThreeVector<Real>{word(0), word(1), word(2)}, latest_);
    return bits;
  }

  BT_KERNEL typename RandomStream<Real>::Uniforms uniforms(MaskOf<Real> active) {
    const RandomBlock<N> bits = block(active);
    return {{detail::openUnit<N>(bits.word[0]), detail::openUnit<N>(bits.word[1]),
             detail::openUnit<N>(bits.word[2]), detail::openUnit<N>(bits.word[3])}};
  }

  /// A name for a secondary, once something has been drawn.
  BT_KERNEL ThreeVector<Real> latest() const { return latest_; }
  /// Track::draws, as the last member of its quad.
  BT_KERNEL Real draws() const { return bitCast<float>(counter_.word[3]); }

private:
  RandomKey<> key_;
  RandomBlock<N> counter_;
  ThreeVector<Real> latest_{0.0F, 0.0F, 0.0F};
};

}  // namespace bt::transport
