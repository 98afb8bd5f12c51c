#include "Core/EventShapes/EventShapes.h"

#include <algorithm>

#include "Core/Compute/Primitives.h"
#include "Core/EventShapes/detail/AntiKtKernels.h"
#include "Core/EventShapes/detail/DurhamKernel.h"
#include "Core/EventShapes/detail/ShapeKernels.h"

namespace bt {
namespace {

/// Gives a clustering kernel its tiles and its scratch memory, and launches it.
template <class Kernel>
void cluster(Queue& queue, const EventTiles& tiles, Kernel kernel) {
  const auto launch = [&](const detail::TileSpans& some, std::int64_t elements) {
    auto columns = queue.allocate<double>(detail::PseudoJets::fields * elements);
    auto momenta = queue.allocate<Packed<double>>(elements);
    kernel.tiles = some;
    kernel.scratch = {columns, momenta};
    queue.launch(some.event.size(), kernel);
  };
  if (!queue.device().isHost()) {
    launch(tiles.spans(), tiles.elements());
    return;
  }
  // A few tiles at a time use the same scratch memory again, which would else push the batch out of the
  // cache.
  constexpr int tilesPerPiece = 4;
  const int count = tiles.places() / detail::tileWidth;
  for (int first = 0; first < count; first += tilesPerPiece) {
    const detail::TileSpans some = tiles.spans().slice(first, std::min(tilesPerPiece, count - first));
    launch(some, some.starts[some.starts.size() - 1] - some.starts[0]);
  }
}

}  // namespace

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
  cluster(queue, tiles, detail::ClusterDurham{.resolutions = resolutions});
  return resolutions;
}

Jets findAntiKtJets(Queue& queue, const EventTiles& tiles, const AntiKtConfig& config) {
  auto found = queue.allocate<Packed<double>>(tiles.elements());
  auto counts = queue.allocate<int>(tiles.events());
  cluster(queue, tiles, detail::ClusterAntiKt{.config = config, .found = found, .counts = counts});

  Jets jets;
  const Span<int> offsets = jets.offsets.reset(queue, tiles.events() + 1);
  prefixSum(queue, counts, offsets);
  const int rows = queue.read(offsets, tiles.events());
  queue.launch(tiles.places(), detail::SortJets{tiles.spans(), found, offsets, jets.energy.reset(queue, rows),
                                                jets.px.reset(queue, rows), jets.py.reset(queue, rows),
                                                jets.pz.reset(queue, rows)});
  return jets;
}

}  // namespace bt
