#include "Core/Tracking/TrackFitter.h"

#include "Core/Tracking/detail/Conversion.h"
#include "Core/Tracking/detail/DetectorTables.h"
#include "Core/Tracking/detail/FitKernels.h"

namespace bt {
namespace {

using namespace detail;
using Direction = FitHits::Direction;

constexpr int mostHits = 255;

TrackTable fitLists(Queue& queue, const DetectorView& detector, const Hits& hits, const HitIndex& index,
                    const HitLists& lists, int fewestHits, std::initializer_list<Direction> passes,
                    Span<const Landmark> landmarks = {}) {
  TrackTable table = linkHitLists(queue, lists, hits, index, fewestHits, mostHits);
  if (hits.size() > 0) {
    auto failed = queue.zeros<int>(1);
    queue.launch(table.size(), GuessFromHits{table.view(), index.records, detector.field, landmarks});
    for (const Direction direction : passes) {
      queue.launch(table.size(), FitHits{table.view(), index.records, detector, direction, failed});
    }
  }
  return table;
}

}  // namespace

TrackFitter::TrackFitter(const Detector& detector) {
  check(detector);
  tables_ = std::make_shared<DetectorTables>(detector);
}

Tracks TrackFitter::fit(Queue& queue, const Hits& hits, const HitLists& lists) const {
  const DetectorView detector = tables_->on(queue);
  const HitIndex index = packHits(queue, hits, detector);
  const TrackTable table =
      fitLists(queue, detector, hits, index, lists, 3, {Direction::outwards, Direction::inwards});
  return writeTracks(queue, {table, lists, {}, hits, index});
}

Seeds TrackFitter::fitSeeds(Queue& queue, const Hits& hits, const HitLists& lists, int algorithm,
                            Span<const Landmark> landmarks) const {
  const DetectorView detector = tables_->on(queue);
  const HitIndex index = packHits(queue, hits, detector);
  const TrackTable table = fitLists(queue, detector, hits, index, lists, 2, {Direction::outwards}, landmarks);
  return writeSeeds(queue, {table, lists, {}, hits, index, algorithm});
}

}  // namespace bt
