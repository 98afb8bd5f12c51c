#include "Core/Geometry/RayTracing.h"

#include "Core/Base/Error.h"
#include "Core/Compute/Queue.h"
#include "Core/Geometry/detail/RayKernel.h"

namespace bt::geo {

PathLengths traceRays(Queue& queue, const Geometry& geometry, std::span<const StraightLine> lines,
                      double longestStep) {
  if (!(longestStep >= boundaryPush)) {
    throw InputError(concat("the longest step must be at least ", boundaryPush, " mm"));
  }
  for (const StraightLine& line : lines) {
    if (!(abs(length(line.heading) - 1) < 1e-9)) {
      throw InputError("the heading of a ray is not a unit vector");
    }
  }
  const int materialCount = static_cast<int>(geometry.materials().size());
  const Buffer<StraightLine> uploaded = queue.upload(lines);
  Buffer<double> lengths = queue.zeros<double>(std::ssize(lines) * materialCount);
  Buffer<int> crossings = queue.allocate<int>(std::ssize(lines));
  queue.launch(uploaded.size(), detail::TraceRays{geometry.on(queue), uploaded, longestStep, materialCount,
                                                  lengths, crossings});
  return {queue.download(lengths.span()), queue.download(crossings.span())};
}

}  // namespace bt::geo
