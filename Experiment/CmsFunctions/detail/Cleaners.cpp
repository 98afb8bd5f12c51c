#include <algorithm>
#include <bit>

#include "Core/Compute/Primitives.h"
#include "Experiment/CmsFunctions/detail/DuplicateKernels.h"
#include "Experiment/CmsFunctions/detail/Registration.h"
#include "Experiment/CmsFunctions/detail/SeedCleaningKernels.h"

namespace bt::cms {
namespace {

/// Owns a DirectionGrid of the rows that are kept.
class Directions {
public:
  Directions(Queue& queue, const TrackColumns& rows, Span<const int> keep)
      : eta_{queue.allocate<float>(rows.size)},
        phi_{queue.allocate<float>(rows.size)},
        order_{queue.allocate<int>(rows.size)} {
    // One or two cells for each row.
    const int events = std::max(1, rows.beamX.size());
    const int bits = std::bit_width(static_cast<unsigned>(rows.size / events));
    grid_.phiCells = 1 << (bits / 2);
    grid_.etaCells = 1 << (bits - bits / 2);
    const int cells = events * grid_.phiCells * grid_.etaCells;
    offsets_ = queue.allocate<int>(std::int64_t{cells} + 2);
    auto cell = queue.allocate<int>(rows.size);
    auto places = queue.allocate<int>(rows.size);
    queue.launch(rows.size, FindDirections{rows, keep, grid_, cells, eta_, phi_, cell});
    groupByKey(queue, cell, offsets_, places);
    invertPermutation(queue, places, order_);
    grid_ = {grid_.etaCells, grid_.phiCells, eta_, phi_, offsets_, order_};
  }

  const DirectionGrid& grid() const { return grid_; }

private:
  Buffer<float> eta_, phi_;
  Buffer<int> order_, offsets_;
  DirectionGrid grid_;
};

void cleanSeeds(Queue& queue, const IterationConfig& iteration, const TrackColumns& seeds, Span<int> keep) {
  const Directions directions{queue, seeds, keep};
  auto impact = queue.allocate<float>(seeds.size);
  queue.launch(seeds.size, RankSeeds{seeds, impact, keep});
  // Each round settles at least the best open seed. Few chains of similar seeds outlast the first turn.
  constexpr int roundsPerTurn = 6;
  auto unfinished = queue.allocate<int>(roundsPerTurn);
  do {
    queue.clear(unfinished.span());
    for (int round = 0; round < roundsPerTurn; ++round) {
      queue.launch(seeds.size, JudgeSeeds{seeds, directions.grid(), iteration.cleaning, impact, keep,
                                          unfinished.span().slice(round, 1)});
    }
  } while (queue.read(unfinished.span(), roundsPerTurn - 1) != 0);
}

DuplicateCleaner duplicateCleaner(Duplicates rule) {
  return {[rule](Queue& queue, const IterationConfig& iteration, const TrackColumns& tracks, Span<int> keep) {
    const Directions directions{queue, tracks, keep};
    auto first = queue.zeros<int>(tracks.hitsInBatch);
    auto links = queue.allocate<HitUsers::Link>(tracks.hits.size());
    queue.launch(tracks.size, ChainUsers{tracks, keep, first, links});
    queue.launch(tracks.size, DropDuplicates{tracks,
                                             directions.grid(),
                                             {first, links},
                                             rule,
                                             iteration.cleaning,
                                             iteration.trackSharedFraction,
                                             keep});
  }};
}

}  // namespace

void addCleaners(Catalogs& catalogs) {
  catalogs.add("phase1:default", SeedCleaner{cleanSeeds});
  catalogs.add("phase1:clean_duplicates", duplicateCleaner(Duplicates::byDirection));
  catalogs.add("phase1:clean_duplicates_sharedhits", duplicateCleaner(Duplicates::byHits));
  catalogs.add("phase1:clean_duplicates_sharedhits_pixelseed", duplicateCleaner(Duplicates::pixelSeeded));
  catalogs.add("phase2:clean_duplicates_sharedhits_pixelpriority",
               duplicateCleaner(Duplicates::pixelPriority));
}

}  // namespace bt::cms
