#pragma once

#include <cstdint>
#include <memory>

#include "Core/Compute/Queue.h"
#include "Core/Data/Hits.h"
#include "Core/Data/Tracks.h"
#include "Core/Tracking/Detector.h"
#include "Core/Tracking/Landmark.h"

namespace bt {

namespace detail {
class DetectorTables;
}

/// Kalman fit of given hits, for the pion mass. It needs no starting state. Thread-safe.
/// A list that cannot be fitted gives no row, so the failures are the difference of the two sizes.
class TrackFitter {
public:
  explicit TrackFitter(const Detector& detector);

  /// Fits lists of three hits or more from the outside in, for the state at the first hit.
  Tracks fit(Queue& queue, const Hits& hits, const HitLists& lists) const;

  /// Fits lists of two hits or more from the inside out, for the state at the last hit. Two hits are taken to
  /// come from near the beam line. `landmarks` is empty, or has for each list one at its start, one on the
  /// way and one at its end, for the fit to start from.
  Seeds fitSeeds(Queue& queue, const Hits& hits, const HitLists& lists, int algorithm,
                 Span<const Landmark> landmarks = {}) const;

private:
  std::shared_ptr<const detail::DetectorTables> tables_;
};

}  // namespace bt
