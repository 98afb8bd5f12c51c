#pragma once

#include "Core/Compute/Queue.h"
#include "Core/Data/BeamSpot.h"
#include "Core/Data/Tracks.h"
#include "Core/Data/V0s.h"
#include "Core/Field/FieldTable.h"
#include "Core/Reconstruction/Settings.h"

namespace bt {

/// Fits a vertex to each pair of opposite tracks that miss the beam line, and keeps those that look like the
/// decay of a neutral particle from there. Thread-safe.
class V0Finder {
public:
  /// A map with cells stands in for the polynomial.
  V0Finder(const V0Config& config, const SolenoidField& field, const RzGrid<FieldCell>& map = {})
      : config_{config}, field_{field, map} {}

  /// Without a beam spot the beam line is the z axis.
  V0s find(Queue& queue, const Tracks& tracks, const BeamSpot* beamSpot = nullptr) const;

private:
  V0Config config_;
  detail::FieldTable field_;
};

}  // namespace bt
