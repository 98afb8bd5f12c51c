#pragma once

// Points where a mono and a stereo strip cross, as seen from the origin.

#include "Core/Seeding/detail/PointKernels.h"

namespace bt::detail {

struct Arrow {
  float x, y, z;

  BT_KERNEL float along(const Arrow& other) const { return dot(x, other.x, y, other.y, z, other.z); }
  BT_KERNEL Arrow cross(const Arrow& other) const {
    return {dot(y, other.z, -z, other.y), dot(z, other.x, -x, other.z), dot(x, other.y, -y, other.x)};
  }
  BT_KERNEL Arrow moved(const Arrow& way, float distance) const {
    return {fma(way.x, distance, x), fma(way.y, distance, y), fma(way.z, distance, z)};
  }
};

struct Strip {
  Arrow centre, direction;
  float halfLength;
};

/// Runs twice: without `crossings` it counts each point's, and with them it writes them.
struct CrossStrips {
  static constexpr KernelInfo info{"seeding", "CrossStrips", Lanes::one, 1024};
  static constexpr float widestGap = 5;        ///< mm between the two sensors
  static constexpr float widestAngle = 0.15F;  ///< between the two strips
  static constexpr int mostCrossings = 16;

  SeedingHits hits;
  PointsView view;
  int maxWindowHits;
  Span<int> counts;
  Span<const int> offsets;
  Span<PointRecord> crossings;
  Span<int> counters;

  /// A strip's covariance is all but that of a uniform spread along it, so any long column points its way.
  BT_KERNEL Strip stripOf(const PointRecord& point) const {
    const auto at = [&](int element) { return hits.covariance[element][point.hit]; };
    const Arrow column = at(5) > max(at(0), at(2)) ? Arrow{at(3), at(4), at(5)}
                         : at(0) > at(2)           ? Arrow{at(0), at(1), at(3)}
                                                   : Arrow{at(1), at(2), at(4)};
    return {{point.x, point.y, point.z},
            Arrow{0, 0, 0}.moved(column, 1 / sqrt(column.along(column))),
            sqrt(3 * (at(0) + at(2) + at(5)))};
  }

  /// Turns `point`, the mono hit, into the crossing if there is one.
  BT_KERNEL bool cross(const Strip& mono, const PointRecord& other, PointRecord& point) const {
    const Strip stereo = stripOf(other);
    // The normals of the planes that hold the origin and one strip.
    const Arrow monoNormal = mono.centre.cross(mono.direction);
    const Arrow normal = stereo.centre.cross(stereo.direction);
    const float slope = mono.direction.along(normal);
    const float onMono = -mono.centre.along(normal) / slope;
    const float onStereo = -stereo.centre.along(monoNormal) / stereo.direction.along(monoNormal);
    constexpr float beyondEnd = 6;  // mm: a slanted track seems to cross that far out
    const bool within =
        abs(onMono) < mono.halfLength + beyondEnd && abs(onStereo) < stereo.halfLength + beyondEnd;
    if (!within) {
      return false;
    }
    const Arrow here = mono.centre.moved(mono.direction, onMono);
    const Arrow gap = stereo.centre.moved(stereo.direction, onStereo).moved(here, -1);
    const Arrow facing = mono.direction.cross(stereo.direction);
    const float sineSquared = facing.along(facing);
    const bool paired = sineSquared > 1e-4F && square(gap.along(facing)) < square(widestGap) * sineSquared;
    if (!paired) {
      return false;
    }

    const float r = sqrt(dot(here.x, here.x, here.y, here.y));
    const Arrow outwards{here.x / r, here.y / r, 0};
    const Arrow sideways{-outwards.y, outwards.x, 0};
    const float zPerLength = fma(-here.z / r, mono.direction.along(outwards), mono.direction.z);
    const float radialGap = gap.along(outwards);
    const StationRecord& station = view.stations[point.station];
    // The second term is for tracks that do not come from z = 0.
    const float varianceAlong = 2 * station.varianceU / sineSquared + 0.04F * gap.along(gap);
    point.x = here.x;
    point.y = here.y;
    point.z = here.z;
    point.r = r;
    point.phi = atan2(here.y, here.x);
    point.varianceU = fma(0.04F * square(mono.direction.along(outwards)), varianceAlong, station.varianceU);
    point.varianceZ = square(zPerLength) * varianceAlong;
    point.slide = -zPerLength * radialGap * sideways.along(normal) / slope;
    point.secondHit = radialGap >= 0 ? other.hit : point.hit;
    point.hit = radialGap >= 0 ? point.hit : other.hit;
    return true;
  }

  /// A strip with too many partners gives no points: nearly all would be ghosts, and each costs much.
  BT_KERNEL int crossAll(int item) const {
    const PointRecord& point = view.points[item];
    const Strip mono = stripOf(point);
    const auto zOverR = [&](float distance) {
      const Arrow end = mono.centre.moved(mono.direction, distance);
      return end.z / sqrt(dot(end.x, end.x, end.y, end.y));
    };
    const float one = zOverR(-mono.halfLength);
    const float two = zOverR(mono.halfLength);
    const float reach = fma(widestAngle, mono.halfLength, 1.0F) / point.r;
    const StationGrid<float> grid{gatherQuad(view.events, point.event, 0), view.stations, point.station + 1};
    const CellBox<int> box =
        grid.box(true, point.phi - reach, point.phi + reach, min(one, two), max(one, two));
    int found = 0;
    int tried = 0;
    for (int row = 0; row < box.rows; ++row) {
      const int start = grid.rowStart(box.firstRow + row);
      const int end = view.cellOffsets[start + box.etaEnd];
      for (int other = view.cellOffsets[start + box.etaBegin]; other < end; ++other) {
        PointRecord crossing = point;
        const bool crosses = cross(mono, view.points[other], crossing);
        if ((crosses && found == mostCrossings) || tried++ == maxWindowHits) {
          fetchAdd(counters[cappedWindowCount], 1);
          return 0;
        }
        if (crosses) {
          if (!offsets.empty()) {
            crossings[offsets[item] + found] = crossing;
          }
          ++found;
        }
      }
    }
    return found;
  }

  BT_KERNEL void operator()(int item) const {
    const int role = view.stations[view.points[item].station].role;
    if (offsets.empty()) {
      counts[item] = role == monoStation ? crossAll(item) : (role == plainStation ? 1 : 0);
    } else if (role == plainStation) {
      crossings[offsets[item]] = view.points[item];
    } else if (counts[item] > 0) {
      crossAll(item);
    }
  }
};

}  // namespace bt::detail
