#pragma once

#include <cstdint>

namespace bt {

/// A hit as the track finder keeps it. Kernels fetch it as three quads, since lanes visit hits at random.
struct alignas(16) HitRecord {
  float x, y, z;
  std::int16_t layer;
  std::uint16_t cluster;  ///< the low half of Hits::cluster
  float covariance[6];
  int row;     ///< in the batch's Hits
  int module;  ///< among all modules of the detector, layer by layer; -1 if the hit lies on none
};

}  // namespace bt
