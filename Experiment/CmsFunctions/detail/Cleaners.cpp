#include "Experiment/CmsFunctions/detail/DuplicateKernels.h"
#include "Experiment/CmsFunctions/detail/Registration.h"
#include "Experiment/CmsFunctions/detail/SeedCleaningKernels.h"

namespace bt::cms {
namespace {

// With these caps, a cleaner's time is linear in its rows.
constexpr int mostRivalsInCell = 256;
constexpr int mostRivalsOnHit = 64;
constexpr int mostRounds = 128;

constexpr int mostMergedHits = 15;
constexpr int lowPtQuadStep = 23;

/// Owns Chains of the rows that are kept.
class RivalLists {
public:
  /// Row i has count[i] of the `keys` from begin[i] on; without those columns, it has keys[i].
  struct Keys {
    std::int64_t range;
    Span<const int> keys, begin{}, count{};
  };

  RivalLists() = default;
  RivalLists(Queue& queue, const TrackColumns& rows, Span<const int> keep, const Keys& keys,
             const Ranking& ranking, int longest)
      : first_{queue.zeros<int>(keys.range)}, links_{queue.allocate<Chains::Link>(keys.keys.size())} {
    auto others = queue.zeros<int>(keys.range);
    queue.launch(rows.size, ChainRows{keep, keys.keys, keys.begin, keys.count, chains(), others});
    queue.launch(first_.size(), TrimChains{chains(), others, ranking, longest, rows.cappedCount});
  }

  Chains chains() { return {first_, links_}; }

private:
  Buffer<int> first_;
  Buffer<Chains::Link> links_;
};

/// Owns a DirectionGrid.
class Directions {
public:
  Directions(Queue& queue, const TrackColumns& rows, bool atPerigee)
      : eta_{queue.allocate<float>(rows.size)},
        phi_{queue.allocate<float>(rows.size)},
        cell_{queue.allocate<int>(rows.size)} {
    queue.launch(rows.size, FindDirections{rows, atPerigee, eta_, phi_, cell_});
  }

  void fillCells(Queue& queue, const TrackColumns& rows, Span<const int> keep, const Ranking& ranking) {
    const std::int64_t cells = std::int64_t{rows.beamX.size()} * DirectionGrid::cellsPerEvent;
    cells_ = {queue, rows, keep, {cells, cell_}, ranking, mostRivalsInCell};
  }

  DirectionGrid grid() { return {eta_, phi_, cells_.chains()}; }

private:
  Buffer<float> eta_, phi_;
  Buffer<int> cell_;
  RivalLists cells_;
};

void cleanSeeds(Queue& queue, const IterationConfig& iteration, const TrackColumns& seeds, Span<int> keep) {
  auto merit = queue.allocate<float>(seeds.size);
  queue.launch(seeds.size, RankSeeds{seeds, merit});
  const Ranking ranking{merit, seeds.seed};
  Directions directions{queue, seeds, false};
  directions.fillCells(queue, seeds, keep, ranking);
  const SeedRivals rivals{seeds, directions.grid(), ranking, iteration.cleaning};

  constexpr int roundsPerLook = 4;  // few chains of similar seeds are longer
  auto verdict = queue.zeros<int>(seeds.size);
  auto unfinished = queue.zeros<int>(mostRounds + 1);
  for (int round = 1; round <= mostRounds; ++round) {
    queue.launch(seeds.size, JudgeSeeds{rivals, keep, round, verdict, unfinished.span().slice(round, 1)});
    if (round % roundsPerLook == 0 && queue.read(unfinished.span(), round) == 0) {
      break;
    }
  }
  queue.launch(seeds.size, SettleSeeds{rivals, verdict, iteration.algorithm == lowPtQuadStep, keep});
}

DuplicateCleaner duplicateCleaner(Duplicates rule) {
  return {[rule](Queue& queue, const IterationConfig& iteration, const TrackColumns& tracks, Span<int> keep) {
    const bool favoursPixels = rule == Duplicates::pixelPriority || rule == Duplicates::ptAdaptive;
    auto merit = queue.allocate<float>(tracks.size);
    auto favoured = queue.allocate<int>(favoursPixels ? tracks.size : 0);
    queue.launch(tracks.size, RankTracks{tracks, keep, merit, favoured});
    const Ranking ranking{merit, tracks.seed, favoured};
    const RivalLists::Keys hits{tracks.hitsInBatch, tracks.hits, tracks.hitBegin, tracks.hitCount};
    RivalLists users{queue, tracks, keep, hits, ranking, mostRivalsOnHit};
    DropDuplicates kernel{
        tracks, {}, users.chains(), ranking, rule, iteration.cleaning, iteration.trackSharedFraction, keep};
    Directions directions{queue, tracks, rule == Duplicates::ptAdaptive};
    if (kernel.reach() > 0) {
      directions.fillCells(queue, tracks, keep, ranking);
    }
    kernel.grid = directions.grid();
    queue.launch(tracks.size, kernel);
  }};
}

}  // namespace

void addCleaners(Catalogs& catalogs) {
  catalogs.add("phase1:default", SeedCleaner{.apply = cleanSeeds, .mergesUpTo = mostMergedHits});
  catalogs.add("phase1:clean_duplicates", duplicateCleaner(Duplicates::byDirection));
  catalogs.add("phase1:clean_duplicates_sharedhits", duplicateCleaner(Duplicates::byHits));
  catalogs.add("phase1:clean_duplicates_sharedhits_pixelseed", duplicateCleaner(Duplicates::pixelSeeded));
  catalogs.add("phase2:clean_duplicates_sharedhits_pixelpriority",
               duplicateCleaner(Duplicates::pixelPriority));
  catalogs.add("phase2:clean_duplicates_sharedhits_pixelpriority_ptadaptive",
               duplicateCleaner(Duplicates::ptAdaptive));
}

}  // namespace bt::cms
