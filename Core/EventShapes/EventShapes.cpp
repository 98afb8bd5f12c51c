#include "Core/EventShapes/EventShapes.h"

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
  auto scratch = queue.allocate<double>(std::int64_t{detail::PseudoJetField::count} * tiles.elements());
  queue.launch(tiles.places(), detail::ClusterDurham{tiles.spans(), scratch, resolutions});
  return resolutions;
}

}  // namespace bt
