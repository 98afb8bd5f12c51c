#pragma once

#include "Core/Compute/Random.h"

namespace bt {

/// Random numbers for the many short-lived items of an event, such as clusters and decaying hadrons. A key
/// of its own would cost each a block of the generator. Here all share the module's key, and the counter
/// names the event, the item and the draw.
///
/// Items are named by a 32-bit hash of their descent. So among n items of an event two share their numbers
/// with a chance of n^2 / 2^33, which no distribution shows. A module uses either lineages or child keys.
template <int N = 1>
struct Lineage {
  Words<N> eventLow, eventHigh, item;

  /// Children with different numbers always differ.
  BT_KERNEL Lineage child(Words<N> number) const {
    // The multipliers are those of MurmurHash3's finaliser.
    Words<N> mixed = item + (number + 1U) * 0x9E3779B9U;
    mixed = (mixed ^ (mixed >> 16)) * 0x85EBCA6BU;
    mixed = (mixed ^ (mixed >> 13)) * 0xC2B2AE35U;
    return {eventLow, eventHigh, mixed ^ (mixed >> 16)};
  }

  BT_KERNEL RandomBlock<N> block(const RandomKey<>& key, Words<N> draw) const {
    return threefry(key.broadcast<N>().bits, RandomBlock<N>{{eventLow, eventHigh, item, draw}});
  }

  /// Four numbers between 0 and 1, and never either, with 23 bits each in float and 31 in double.
  template <class T>
  BT_KERNEL Quad<Lane<T, N>> uniforms(const RandomKey<>& key, Words<N> draw) const {
    const RandomBlock<N> bits = block(key, draw);
    return {unit<T>(bits.word[0]), unit<T>(bits.word[1]), unit<T>(bits.word[2]), unit<T>(bits.word[3])};
  }

private:
  template <class T>
  BT_KERNEL static Lane<T, N> unit(Words<N> bits) {
    if constexpr (std::is_same_v<T, float>) {
      return detail::openUnit<N>(bits);
    } else {
      return fma(convert<double>(bitCast<int>(bits >> 1)), Doubles<N>{0x1p-31}, Doubles<N>{0x1p-32});
    }
  }
};

/// The root of an event's items.
BT_KERNEL Lineage<> eventLineage(std::uint64_t event) {
  return {static_cast<std::uint32_t>(event), static_cast<std::uint32_t>(event >> 32), 0U};
}

}  // namespace bt
