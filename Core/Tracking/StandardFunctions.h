#pragma once

// The steps of an iteration that a catalog supplies by name. Each works on whole columns in the device's
// memory, by launching kernels or through runOnHost. Its answer for a row must not depend on the order of the
// rows, nor on other events.

#include <functional>

#include "Core/Base/Catalog.h"
#include "Core/Compute/Queue.h"
#include "Core/Tracking/HitRecord.h"
#include "Core/Tracking/IterationConfig.h"

namespace bt {

struct LayerTraits {
  bool barrel, pixel, stereo;
  int subdetector;
};

/// Seeds or tracks of a batch, with their latest state: at the outer end for seeds and before the backward
/// fit, and at the first hit after it.
struct TrackColumns {
  int size = 0;
  Span<const int> event;  ///< position in the batch
  Span<const int> seed;   ///< row of the batch's seeds: unique, and the way to break ties
  Span<const float> x, y, z, cosPhi, sinPhi, cotTheta, qOverPt;
  Span<const float> chi2, score;
  Span<const int> holes;  ///< between its hits
  /// Row i has the hitCount[i] entries of `hits` that start at hitBegin[i].
  Span<const int> hitBegin, hitCount;
  Span<const int> hits;  ///< places in `records`, from the inside out
  int hitsInBatch = 0;
  Span<const HitRecord> records{};
  Span<const int> seedHits{};   ///< how many of the hits came with the seed
  Span<const int> overlaps{};   ///< how many are second hits on a layer
  Span<const int> tailHoles{};  ///< holes beyond the last hit
  Span<const float> seedQOverPt{}, seedCotTheta{};
  Span<const float> factors[15]{};  ///< of the covariance, as L D L^T: D on the diagonal and L below it

  Span<const LayerTraits> layers{};
  Span<const float> beamX{}, beamY{}, beamZ{};  ///< by event; zero without a beam spot
  const Detector* detector = nullptr;           ///< for the host only
  bool afterFit = false;

  /// One counter, to which a function adds what a cap on its work made it leave out.
  Span<int> cappedCount{};
  /// For a seed cleaner that merges; -1 at first. It may name, for a row that it drops, the kept row that is
  /// to take over its hits.
  Span<int> heir{};

  /// Of one of the five parameters of Tracks: u, z, phi, cotTheta, qOverPt.
  BT_KERNEL float variance(int row, int parameter) const {
    const int first = parameter * (parameter + 1) / 2;
    float sum = factors[first + parameter][row];
    for (int k = 0; k < parameter; ++k) {
      sum += factors[first + k][row] * factors[first + k][row] * factors[k * (k + 3) / 2][row];
    }
    return sum;
  }
};

/// The ways in which candidates could go on from one layer.
struct ScoreColumns {
  int size = 0;
  Span<const int> hits;       ///< with the seed's, and overlaps
  Span<const int> holes;      ///< all of them
  Span<const int> tailHoles;  ///< those after the last hit
  Span<const float> chi2;
  Span<const float> qOverPt;   ///< the seed's
  Span<const int> overlaps{};  ///< second hits on a layer
  bool finished = false;       ///< the rows are whole tracks, not options; see TrackScorer::rescores
};

/// Sets `keep` to 0 for the rows that it rejects. Rows that have 0 already are gone, and must be ignored.
using Selection = std::function<void(Queue&, const IterationConfig&, const TrackColumns&, Span<int> keep)>;

struct SeedCleaner {
  static constexpr const char* kind = "seed cleaner";
  Selection apply;
  int mergesUpTo = 0;  ///< hits on a seed, through TrackColumns::heir; 0 if it does not merge
};

struct TrackFilter {
  static constexpr const char* kind = "track filter";
  Selection apply;
  /// Whether a search ends with a seed's best candidate that passes, and not just with its best. The filter
  /// then also gets tables of candidates, where rows share their `seed`.
  bool triesRunnersUp = false;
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
  /// If given, throws InputError for a detector that it is not meant for.
  std::function<void(const Detector&)> checkDetector{};
};

/// Higher is better. One without `apply` leaves tracks the scores that they have, and cannot steer a search.
struct TrackScorer {
  static constexpr const char* kind = "track scorer";
  std::function<void(Queue&, const IterationConfig&, const ScoreColumns&, Span<float> score)> apply;
  /// Whether whole tracks need scoring again, with `finished` set, after the search and after the fit.
  bool rescores = false;
  /// Whether a search adds to each hit's chi2 how much likelier than usual it is to be there by chance.
  bool weighsChance = false;
};

/// Region i holds the seeds with edges[i - 1] <= eta < edges[i]. At most 15 edges, rising.
SeedPartitioner partitionByEta(const std::vector<float>& edges);

/// score = perHit * hits - perHole * holes - chi2.
TrackScorer linearScorer(float perHit, float perHole);

/// Internal: adds the functions that suit any detector, which every job has.
void addStandardFunctions(Catalogs& catalogs);

}  // namespace bt
