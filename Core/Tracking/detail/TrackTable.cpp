#include "Core/Tracking/detail/TrackTable.h"

namespace bt::detail {

TrackTable::TrackTable(Queue& queue, int rows, std::int64_t hitCapacity, bool withStops)
    : slab_{queue, rows, (stateFields + 4) * sizeof(float) + 10 * sizeof(int)},
      hits_{queue.allocate<int>(hitCapacity)},
      stops_{withStops ? queue.allocate<int>(hitCapacity) : Buffer<int>{}} {
  view_ = {.states = {slab_.takeSeveral<float>(stateFields), ColumnSlab::strideFor(rows)},
           .chi2 = slab_.take<float>(),
           .score = slab_.take<float>(),
           .event = slab_.take<int>(),
           .seed = slab_.take<int>(),
           .holes = slab_.take<int>(),
           .keep = slab_.take<int>(),
           .hitBegin = slab_.take<int>(),
           .hitCount = slab_.take<int>(),
           .hits = hits_,
           .seedHits = slab_.take<int>(),
           .overlaps = slab_.take<int>(),
           .tailHoles = slab_.take<int>(),
           .seedQOverPt = slab_.take<float>(),
           .seedCotTheta = slab_.take<float>(),
           .stops = stops_,
           .stopCount = slab_.take<int>()};
}

void TrackTable::replaceHits(Buffer<int> hits) {
  hits_ = std::move(hits);
  view_.hits = hits_;
}

TrackColumns TrackTable::columns(const TrackColumns& context) const {
  const auto state = [&](int field) { return view_.states.column(field).first(size()); };
  TrackColumns columns = context;
  columns.size = size();
  columns.x = state(0);
  columns.y = state(1);
  columns.z = state(2);
  columns.cosPhi = state(3);
  columns.sinPhi = state(4);
  columns.cotTheta = state(5);
  columns.qOverPt = state(6);
  columns.event = view_.event;
  columns.seed = view_.seed;
  columns.chi2 = view_.chi2;
  columns.score = view_.score;
  columns.holes = view_.holes;
  columns.hitBegin = view_.hitBegin;
  columns.hitCount = view_.hitCount;
  columns.hits = view_.hits;
  columns.seedHits = view_.seedHits;
  columns.overlaps = view_.overlaps;
  columns.tailHoles = view_.tailHoles;
  columns.seedQOverPt = view_.seedQOverPt;
  columns.seedCotTheta = view_.seedCotTheta;
  for (int i = 0; i < 15; ++i) {
    columns.factors[i] = state(7 + i);
  }
  return columns;
}

}  // namespace bt::detail
