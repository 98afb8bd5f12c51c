#pragma once

// Counter-based random numbers. A number follows from a key and its place in that key's stream, so it does
// not depend on the thread, the batch, the lane or the backend.

#include <string_view>

#include "Core/Base/Names.h"
#include "Core/Compute/Math.h"

namespace bt {

template <int N>
using Words = Lane<std::uint32_t, N>;

/// 128 bits in each lane.
template <int N>
struct RandomBlock {
  Words<N> word[4];
};

namespace detail {

/// Two of Threefry's mixing steps: one round.
template <int First, int Second, class Word>
BT_KERNEL void mixPairs(Word& a, Word& b, Word& c, Word& d) {
  a += b;
  b = rotateLeft<First>(b) ^ a;
  c += d;
  d = rotateLeft<Second>(d) ^ c;
}

}  // namespace detail

/// Threefry4x32-13, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3" (2011).
/// They find no flaw in TestU01's BigCrush from 12 rounds on.
template <int N>
BT_KERNEL RandomBlock<N> threefry(const RandomBlock<N>& key, const RandomBlock<N>& counter) {
  const Words<N> schedule[5] = {key.word[0], key.word[1], key.word[2], key.word[3],
                                key.word[0] ^ key.word[1] ^ key.word[2] ^ key.word[3] ^ 0x1BD11BDAU};
  RandomBlock<N> state = counter;
  auto& [a, b, c, d] = state.word;
  BT_UNROLL
  for (int injection = 0; injection <= 3; ++injection) {
    BT_UNROLL
    for (int i = 0; i < 4; ++i) {
      state.word[i] += schedule[(injection + i) % 5];
    }
    d += static_cast<std::uint32_t>(injection);
    if (injection % 2 == 0) {
      detail::mixPairs<10, 26>(a, b, c, d);
      detail::mixPairs<11, 21>(a, d, c, b);
      detail::mixPairs<13, 27>(a, b, c, d);
      detail::mixPairs<23, 5>(a, d, c, b);
    } else {
      detail::mixPairs<6, 20>(a, b, c, d);
      if (injection == 1) {
        detail::mixPairs<17, 11>(a, d, c, b);
        detail::mixPairs<25, 10>(a, b, c, d);
        detail::mixPairs<18, 20>(a, d, c, b);
      }
    }
  }
  return state;
}

/// Names one stream in each lane. The keys form a tree: module, event, and whatever the event holds.
template <int N = 1>
struct RandomKey {
  RandomBlock<N> bits;

  /// The key of the child with that 64-bit number, such as an event of a module or a secondary of a particle.
  BT_KERNEL RandomKey child(Words<N> low, Words<N> high = 0U) const {
    // A stream's counters end in 0, so a child's key is none of its parent's random numbers.
    return {threefry(bits, RandomBlock<N>{{low, high, 0U, 1U}})};
  }

  BT_KERNEL RandomKey forEvent(std::uint64_t event) const {
    return child(static_cast<std::uint32_t>(event), static_cast<std::uint32_t>(event >> 32));
  }

  /// A one-lane key in each of M lanes.
  template <int M>
  BT_KERNEL RandomKey<M> broadcast() const {
    return {{{bits.word[0], bits.word[1], bits.word[2], bits.word[3]}}};
  }
};

/// The root of the keys of one module instance.
inline RandomKey<> moduleKey(std::uint64_t seed, std::string_view label) {
  const std::uint64_t name = hashName(label);
  return {{{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32),
            static_cast<std::uint32_t>(name), static_cast<std::uint32_t>(name >> 32)}}};
}

namespace detail {

/// The middle of one of 2^23 equal steps from 0 to 1.
template <int N>
BT_KERNEL Floats<N> openUnit(Words<N> bits) {
  return bitCast<float>((bits >> 9) | 0x3F800000U) - (1.0F - 0x1p-24F);
}

/// The same with 2^52 steps.
template <int N>
BT_KERNEL Doubles<N> openUnit(Words<N> high, Words<N> low) {
  const Doubles<N> coarse = convert<double>(bitCast<int>(high >> 6));
  const Doubles<N> fine = convert<double>(bitCast<int>(low >> 6));
  return fma(coarse, Doubles<N>{0x1p-26}, fma(fine, Doubles<N>{0x1p-52}, Doubles<N>{0x1p-53}));
}

}  // namespace detail

/// The random numbers of one key in each lane, as lanes of float or double. Every call uses up one block of
/// 128 bits, so ask for several numbers at once where you can, and give each call its own statement.
/// A lane whose `active` flag is off keeps its place; pass the flag wherever only some lanes need the number.
template <RealLane Real>
class RandomStream {
public:
  static constexpr int lanes = widthOf<Real>;
  using Mask = MaskOf<Real>;

  /// As many uniform numbers as one block gives: four floats or two doubles.
  struct Uniforms {
    Real value[16 / sizeof(ElementOf<Real>)];
  };

  struct Gaussians {
    Real first, second;
  };

  BT_KERNEL explicit RandomStream(const RandomKey<lanes>& key, Words<lanes> position = 0U)
      : key_{key}, position_{position} {}

  /// Blocks used so far. A stream has 2^32 of them; store this to go on in a later launch.
  BT_KERNEL Words<lanes> position() const { return position_; }

  BT_KERNEL RandomBlock<lanes> block(Mask active = Mask{true}) {
    const RandomBlock<lanes> counter{{position_, 0U, 0U, 0U}};
    position_ += oneIf<Words<lanes>>(maskFor<Words<lanes>>(active));
    return threefry(key_.bits, counter);
  }

  /// Between 0 and 1, and never either.
  BT_KERNEL Uniforms uniforms(Mask active = Mask{true}) {
    const RandomBlock<lanes> bits = block(active);
    if constexpr (std::is_same_v<ElementOf<Real>, float>) {
      return {{detail::openUnit<lanes>(bits.word[0]), detail::openUnit<lanes>(bits.word[1]),
               detail::openUnit<lanes>(bits.word[2]), detail::openUnit<lanes>(bits.word[3])}};
    } else {
      return {{detail::openUnit<lanes>(bits.word[0], bits.word[1]),
               detail::openUnit<lanes>(bits.word[2], bits.word[3])}};
    }
  }

  BT_KERNEL Real uniform(Mask active = Mask{true}) { return uniforms(active).value[0]; }

  /// Two independent numbers of mean 0 and width 1 (Box and Muller). They end at 5.7 in float, 8.5 in double.
  BT_KERNEL Gaussians gaussians(Mask active = Mask{true}) {
    const Uniforms flat = uniforms(active);
    const Real radius = sqrt(Real{-2} * log(flat.value[0]));
    const SinCos<Real> direction = sinCos(flat.value[1] * (2 * pi<ElementOf<Real>>));
    return {radius * direction.cos, radius * direction.sin};
  }

  BT_KERNEL Real gaussian(Mask active = Mask{true}) { return gaussians(active).first; }

private:
  RandomKey<lanes> key_;
  Words<lanes> position_;
};

}  // namespace bt
