#pragma once

#include <memory>

#include "Core/Compute/Queue.h"
#include "Core/Data/BeamSpot.h"
#include "Core/Data/Hits.h"
#include "Core/Data/Tracks.h"
#include "Core/Tracking/Detector.h"

namespace bt {

namespace detail {
class DetectorTables;
}

struct FinalFitConfig {
  double outlierChi2 = 16;  ///< of a hit against all others, with two degrees of freedom
  int maxOutliers = 3;      ///< for each track
  int minHits = 4;          ///< that a rejection must leave
};

struct FittedTracks {
  Tracks tracks;  ///< in the order of the input, without those whose fit failed
  int outliers;   ///< hits that were rejected
  int capped;     ///< tracks with more hits or holes than a fit takes
};

/// Fits tracks again for the pion mass, rejects outliers, and gives the state at the perigee. Thread-safe.
class FinalFitter {
public:
  explicit FinalFitter(const Detector& detector, const FinalFitConfig& config = {});

  /// Starts from a track's state, or from its hits if its chi2 is bad. Without a beam spot, the perigee is
  /// about the z axis. Throws InputError if a track names a hit that its event lacks.
  FittedTracks fit(Queue& queue, const Hits& hits, const Tracks& tracks,
                   const BeamSpot* beamSpot = nullptr) const;

private:
  FinalFitConfig config_;
  std::shared_ptr<const detail::DetectorTables> tables_;
};

}  // namespace bt
