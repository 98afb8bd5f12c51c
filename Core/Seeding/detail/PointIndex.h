#pragma once

#include "Core/Compute/Queue.h"
#include "Core/Data/BeamSpot.h"
#include "Core/Data/Hits.h"
#include "Core/Seeding/detail/SeedingPlan.h"

namespace bt::detail {

/// Owns what a PointsView shows. Points are in the order of their events.
struct PointIndex {
  Buffer<PointRecord> points;
  Buffer<int> cellOffsets;
  Buffer<EventRecord> events;
  Span<const StationRecord> stations;

  PointsView view() const { return {points, cellOffsets, events, stations}; }
};

PointIndex indexPoints(Queue& queue, const SeedingPlan& plan, const Hits& hits, const HitMask* mask,
                       const BeamSpot* beamSpot, Span<int> counters);

}  // namespace bt::detail
