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

TrackColumns TrackTable::columns() const {
  const auto state = [&](int field) { return view_.states.column(field).first(size()); };
  TrackColumns columns{.size = size(),
                       .event = view_.event,
                       .seed = view_.seed,
                       .x = state(0),
                       .y = state(1),
                       .z = state(2),
                       .cosPhi = state(3),
                       .sinPhi = state(4),
                       .cotTheta = state(5),
                       .qOverPt = state(6),
                       .chi2 = view_.chi2,
                       .score = view_.score,
                       .holes = view_.holes,
                       .hitBegin = view_.hitBegin,
                       .hitCount = view_.hitCount,
                       .hits = view_.hits,
                       .seedHits = view_.seedHits,
                       .overlaps = view_.overlaps,
                       .tailHoles = view_.tailHoles,
                       .seedQOverPt = view_.seedQOverPt,
                       .seedCotTheta = view_.seedCotTheta};
  for (int i = 0; i < 15; ++i) {
    columns.factors[i] = state(7 + i);
  }
  return columns;
}

}  // namespace bt::detail
