#pragma once

namespace bt {

/// A point that a track passes within a centimetre or so, such as the crossing of two strips. The hits
/// themselves give only their strips' middles, and on a disc no helix need go through those.
struct alignas(16) Landmark {
  float x, y, z;
  int known;  ///< 0 where the hits do as well
};

}  // namespace bt
