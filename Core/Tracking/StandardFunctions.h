#pragma once

// The steps of an iteration that a catalog supplies by name. Each works on whole columns in the device's
// memory, by launching kernels or through runOnHost. Its answer for a row must not depend on the order of the
// rows, nor on other events.

#include <functional>

#include "Core/Base/Catalog.h"
#include "Core/Compute/Queue.h"
#include "Core/Tracking/IterationConfig.h"

namespace bt {

/// Seeds or tracks of a batch, with their latest state.
struct TrackColumns {
  int size = 0;
  Span<const int> event;  ///< position in the batch
  Span<const int> seed;   ///< row of the batch's seeds: unique, and the way to break ties
  Span<const float> x, y, z, cosPhi, sinPhi, cotTheta, qOverPt;
  Span<const float> chi2, score;
  Span<const int> holes;
  /// Row i has the hitCount[i] entries of `hits` that start at hitBegin[i].
  Span<const int> hitBegin, hitCount;
  Span<const int> hits;  ///< numbers below hitsInBatch, one for each hit of the batch
  int hitsInBatch = 0;
};

/// The ways in which candidates could go on from one layer.
struct ScoreColumns {
  int size = 0;
  Span<const int> hits;
  Span<const int> holes;      ///< all of them
  Span<const int> tailHoles;  ///< those after the last hit
  Span<const float> chi2;
  Span<const float> qOverPt;  ///< the seed's
};

/// Sets `keep` to 0 for the rows that it rejects. Rows that have 0 already are gone, and must be ignored.
using Selection = std::function<void(Queue&, const IterationConfig&, const TrackColumns&, Span<int> keep)>;

struct SeedCleaner {
  static constexpr const char* kind = "seed cleaner";
  Selection apply;
};

struct TrackFilter {
  static constexpr const char* kind = "track filter";
  Selection apply;
};

struct DuplicateCleaner {
  static constexpr const char* kind = "duplicate cleaner";
  Selection apply;
};

/// Gives each seed its region, an index into IterationConfig::regions.
struct SeedPartitioner {
  static constexpr const char* kind = "seed partitioner";
  std::function<void(Queue&, const IterationConfig&, const TrackColumns&, Span<int> region)> apply;
  int regions = 0;  ///< how many regions it expects; 0 if it adapts to the iteration
};

/// Higher is better.
struct TrackScorer {
  static constexpr const char* kind = "track scorer";
  std::function<void(Queue&, const IterationConfig&, const ScoreColumns&, Span<float> score)> apply;
};

/// Region i holds the seeds with edges[i - 1] <= eta < edges[i]. At most 15 edges, rising.
SeedPartitioner partitionByEta(const std::vector<float>& edges);

/// score = perHit * hits - perHole * holes - chi2.
TrackScorer linearScorer(float perHit, float perHole);

/// Adds the functions that suit any detector: the scorers "default" and "hits_then_chi2", the partitioner
/// "z_sign", the filter "min_hits", and the seed and duplicate cleaners "shared_hits".
void addStandardFunctions(Catalogs& catalogs);

}  // namespace bt
