#include "Core/Tracking/StandardFunctions.h"

#include <algorithm>

#include "Core/Tracking/detail/StandardKernels.h"

namespace bt {
namespace {

Selection sharedHits(float IterationConfig::*fraction) {
  return
      [fraction](Queue& queue, const IterationConfig& iteration, const TrackColumns& rows, Span<int> keep) {
        auto owners = queue.allocate<std::uint64_t>(rows.hitsInBatch);
        for (const auto round : {detail::Round::mark, detail::Round::mend}) {
          queue.launch(rows.size, detail::ClaimHits{rows, keep, owners, round});
        }
        queue.launch(rows.size, detail::DropOutclaimed{rows, owners, iteration.*fraction, keep});
      };
}

void scoreWithLosses(Queue& queue, const IterationConfig&, const ScoreColumns& options, Span<float> score) {
  queue.launch(options.size, detail::ScoreLinearly{options, 10, 8, score, true});
}

void keepLongTracks(Queue& queue, const IterationConfig& iteration, const TrackColumns& rows,
                    Span<int> keep) {
  queue.launch(rows.size, detail::KeepLongTracks{rows.hitCount, iteration.search.minHits, keep});
}

}  // namespace

SeedPartitioner partitionByEta(const std::vector<float>& edges) {
  if (edges.size() > detail::PartitionByEta::maxEdges || !std::ranges::is_sorted(edges)) {
    throw InputError("a partition by eta takes at most 15 edges, in rising order");
  }
  const int count = static_cast<int>(edges.size());
  return {[edges, count](Queue& queue, const IterationConfig&, const TrackColumns& seeds, Span<int> region) {
            detail::PartitionByEta kernel{seeds.cotTheta, region, count, {}};
            std::ranges::copy(edges, kernel.edges);
            queue.launch(seeds.size, kernel);
          },
          count + 1};
}

TrackScorer linearScorer(float perHit, float perHole) {
  return {[=](Queue& queue, const IterationConfig&, const ScoreColumns& options, Span<float> score) {
    queue.launch(options.size, detail::ScoreLinearly{options, perHit, perHole, score});
  }};
}

void addStandardFunctions(Catalogs& catalogs) {
  // Twice the log-likelihood against chance: a hit is worth -2 ln(2 pi sigma_u sigma_v density), about 10 in
  // a busy tracker, and a hole costs -2 ln(inefficiency), about 9 at 1%.
  catalogs.add("likelihood", linearScorer(10, 9));
  // The same where hits differ in worth, and where 2% of hits are lost and as many particles at each layer.
  catalogs.add("local_likelihood", TrackScorer{.apply = scoreWithLosses, .weighsChance = true});
  // The 2015 paper's order: by hits, and then by chi2.
  catalogs.add("hits_then_chi2", linearScorer(1000, 0));
  catalogs.add("z_sign", partitionByEta({0}));
  catalogs.add("min_hits", TrackFilter{keepLongTracks});
  catalogs.add("shared_hits", SeedCleaner{sharedHits(&IterationConfig::seedSharedFraction)});
  catalogs.add("shared_hits", DuplicateCleaner{sharedHits(&IterationConfig::trackSharedFraction)});
}

}  // namespace bt
