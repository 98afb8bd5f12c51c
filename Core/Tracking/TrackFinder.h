#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "Core/Base/Catalog.h"
#include "Core/Compute/Queue.h"
#include "Core/Data/BeamSpot.h"
#include "Core/Data/Hits.h"
#include "Core/Data/Tracks.h"
#include "Core/Tracking/IterationConfig.h"

namespace bt {

namespace detail {
struct FinderSetup;
}

/// An event with more seeds is refused.
inline constexpr int maxSeedsPerEvent = 2'000'000;
/// A seed with more hits is counted as invalid.
inline constexpr int maxHitsPerSeed = 32;

/// What became of the seeds: seeds = tracks + the six counts that follow it.
struct FinderCounts {
  std::int64_t seeds = 0;
  std::int64_t tracks = 0;
  std::int64_t otherAlgorithm = 0;  ///< meant for another iteration
  std::int64_t invalidSeeds = 0;    ///< NaN, a singular covariance, or hits that do not exist
  std::int64_t cleanedSeeds = 0;
  std::int64_t filtered = 0;
  std::int64_t failedFits = 0;
  std::int64_t duplicates = 0;

  std::int64_t invalidHits = 0;     ///< left out: not finite, or on a layer that the detector lacks
  std::int64_t outsideHits = 0;     ///< beyond their layer's bounds, where a search may overlook them
  std::int64_t cappedWindows = 0;   ///< search windows that a layer's upper bound made smaller
  std::int64_t crowdedWindows = 0;  ///< those in which maxHitsPerWindow made a search skip hits
  std::int64_t cappedRivals = 0;    ///< what cleaners left out to bound their work
  std::int64_t rerouted = 0;        ///< tracks that gave up shared hits for others
};

struct FoundTracks {
  Tracks tracks;
  FinderCounts counts;
};

/// What a finder can use beside hits and seeds. Each may be null.
struct FinderExtras {
  const HitMask* mask = nullptr;       ///< hits that the search must not add
  const BeamSpot* beamSpot = nullptr;  ///< for the standard functions
};

/// The parts of TrackFinder::find, in order.
enum class FinderStep { indexHits, prepareSeeds, search, fit, select, output };

/// One iteration of track finding: from hits and seeds to fitted tracks, in the order of their seeds.
class TrackFinder {
public:
  /// Told of the end of each step. For benchmarks.
  using Observer = std::function<void(FinderStep)>;

  /// Throws InputError for an unknown function name or unusable settings.
  TrackFinder(const Detector& detector, const IterationConfig& iteration, const Catalogs& catalogs);
  TrackFinder(TrackFinder&&) noexcept;
  ~TrackFinder();

  /// Thread-safe. Throws InputError for an event with more than maxSeedsPerEvent seeds.
  FoundTracks find(Queue& queue, const Hits& hits, const Seeds& seeds, const FinderExtras& extras = {},
                   const Observer& observer = {}) const;

private:
  std::unique_ptr<const detail::FinderSetup> setup_;
};

}  // namespace bt
