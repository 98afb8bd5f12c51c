#pragma once

#include "Core/Geometry/Navigator.h"
#include "Core/Geometry/RayTracing.h"

namespace bt::geo::detail {

struct TraceRays {
  static constexpr KernelInfo info{"geometry", "TraceRays", Lanes::one, 64};
  GeometryView view;
  Span<const StraightLine> lines;
  double longestStep;
  int materialCount;
  Span<double> lengths;
  Span<int> crossings;

  BT_KERNEL void operator()(int item) const {
    Vector point = lines[item].start;
    const Vector heading = lines[item].heading;
    int count = 0;
    for (Location location = locate(view, point); location.inWorld();) {
      const int material = view.volumes[location.volume].material;
      const bool safe = longestStep < infinite && safety(view, location, point, longestStep) >= longestStep;
      const Boundary boundary =
          safe ? Boundary{longestStep} : findBoundary(view, location, point, heading, longestStep);
      double step = longestStep;
      if (boundary.distance < longestStep) {
        step = crossBoundary(view, location, point, heading, boundary);
        ++count;
      } else {
        point = addScaled(step, heading, point);
      }
      if (material >= 0) {
        lengths[item * materialCount + material] += step;
      }
    }
    crossings[item] = count;
  }
};

}  // namespace bt::geo::detail
