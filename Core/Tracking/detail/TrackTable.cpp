#include "Core/Tracking/detail/TrackTable.h"

namespace bt::detail {

TrackTable::TrackTable(Queue& queue, int rows, std::int64_t hitCapacity, bool withStops)
    : reals_{queue.allocate<float>(std::int64_t{stateFields + 4} * strideFor(rows))},
      integers_{queue.allocate<int>(std::int64_t{10} * strideFor(rows))},
      hits_{queue.allocate<int>(hitCapacity)},
      stops_{withStops ? queue.allocate<int>(hitCapacity) : Buffer<int>{}} {
  ColumnDealer<float> reals{reals_, rows};
  ColumnDealer<int> integers{integers_, rows};
  view_ = {.states = {reals.several(stateFields), strideFor(rows)},
           .chi2 = reals.next(),
           .score = reals.next(),
           .event = integers.next(),
           .seed = integers.next(),
           .holes = integers.next(),
           .keep = integers.next(),
           .hitBegin = integers.next(),
           .hitCount = integers.next(),
           .hits = hits_,
           .seedHits = integers.next(),
           .overlaps = integers.next(),
           .tailHoles = integers.next(),
           .seedQOverPt = reals.next(),
           .seedCotTheta = reals.next(),
           .stops = stops_,
           .stopCount = integers.next()};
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
