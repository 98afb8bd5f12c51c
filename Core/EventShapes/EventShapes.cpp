#include "Core/EventShapes/EventShapes.h"

#include <algorithm>

#include "Core/EventShapes/detail/DurhamKernel.h"
#include "Core/EventShapes/detail/ShapeKernels.h"

namespace bt {

Buffer<EventShapes> findEventShapes(Queue& queue, const EventTiles& tiles) {
  auto shapes = queue.allocate<EventShapes>(tiles.events());
  queue.launch(tiles.places(), detail::FindShapes{tiles.spans(), shapes});
  return shapes;
}

Buffer<EventAxes> findEventAxes(Queue& queue, const EventTiles& tiles) {
  auto axes = queue.allocate<EventAxes>(tiles.events());
  queue.launch(tiles.places(), detail::FindAxes{tiles.spans(), axes});
  return axes;
}

Buffer<JetResolutions> findDurhamResolutions(Queue& queue, const EventTiles& tiles) {
  auto resolutions = queue.allocate<JetResolutions>(tiles.events());
  const auto cluster = [&resolutions](Queue& on, const detail::TileSpans& some, std::int64_t elements) {
    auto columns = on.allocate<double>(detail::PseudoJets::fields * elements);
    auto momenta = on.allocate<Packed<double>>(elements);
    on.launch(some.event.size(), detail::ClusterDurham{some, {columns, momenta}, resolutions});
  };
  if (!queue.device().isHost()) {
    cluster(queue, tiles.spans(), tiles.elements());
    return resolutions;
  }
  // A few tiles at a time use the same scratch memory again, which would else push the batch out of the
  // cache.
  constexpr int tilesPerPiece = 4;
  const int count = tiles.places() / detail::tileWidth;
  for (int first = 0; first < count; first += tilesPerPiece) {
    const detail::TileSpans some = tiles.spans().slice(first, std::min(tilesPerPiece, count - first));
    cluster(queue, some, some.starts[some.starts.size() - 1] - some.starts[0]);
  }
  return resolutions;
}

}  // namespace bt
