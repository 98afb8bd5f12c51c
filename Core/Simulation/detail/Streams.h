#pragma once

#include "Core/Compute/Random.h"

namespace bt::detail {

/// Keeps the streams of one event apart, even if a caller gives several steps the same key.
enum class StreamKind : std::uint32_t { gun, path, noise, collision, minimumBias };

BT_KERNEL RandomKey<> keyFor(const RandomKey<>& key, std::uint64_t event, StreamKind kind, int index) {
  return key.forEvent(event).child(static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(kind));
}

BT_KERNEL RandomStream<double> streamFor(const RandomKey<>& key, std::uint64_t event, StreamKind kind,
                                         int index) {
  return RandomStream<double>{keyFor(key, event, kind, index)};
}

BT_KERNEL double between(double low, double high, double uniform) {
  return fma(high - low, uniform, low);
}

}  // namespace bt::detail
