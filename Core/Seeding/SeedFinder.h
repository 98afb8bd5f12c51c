#pragma once

#include <cstdint>
#include <memory>

#include "Core/Data/BeamSpot.h"
#include "Core/Seeding/SeedingConfig.h"
#include "Core/Tracking/TrackFitter.h"

namespace bt {

namespace detail {
class SeedingPlan;
}

/// candidates = seeds + the three counts that follow it.
struct SeedingCounts {
  std::int64_t points = 0;  ///< free hits on the seeding layers; a crossing of two strips is one
  std::int64_t doublets = 0;
  std::int64_t candidates = 0;
  std::int64_t seeds = 0;
  std::int64_t cappedSeeds = 0;  ///< beyond seedsPerHit
  std::int64_t duplicates = 0;   ///< beyond maxSharedHits
  std::int64_t failedFits = 0;

  std::int64_t cappedWindows = 0;   ///< searches that left hits untried
  std::int64_t cappedBranches = 0;  ///< doublets with more third hits than are followed
  std::int64_t invalidHits = 0;     ///< left out: not finite, or on a layer that the detector lacks
};

struct FoundSeeds {
  Seeds seeds;
  SeedingCounts counts;
};

/// Finds triplets and quadruplets of hits that lie on a helix from a region about the beam line, and fits
/// them.
class SeedFinder {
public:
  /// Throws InputError for settings that cannot be used with this detector.
  SeedFinder(const Detector& detector, const SeedingConfig& config);

  /// Thread-safe. Without a beam spot, the region lies about the origin. Throws InputError if the mask or the
  /// beam spot does not fit the hits.
  FoundSeeds find(Queue& queue, const Hits& hits, const HitMask* mask = nullptr,
                  const BeamSpot* beamSpot = nullptr) const;

private:
  std::shared_ptr<const detail::SeedingPlan> plan_;
  TrackFitter fitter_;
};

}  // namespace bt
