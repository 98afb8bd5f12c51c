#include "Core/EventShapes/EventShapes.h"

#include <algorithm>

#include "Core/Base/Error.h"
#include "Core/Compute/Primitives.h"
#include "Core/EventShapes/detail/AntiKtKernels.h"
#include "Core/EventShapes/detail/DurhamKernel.h"
#include "Core/EventShapes/detail/ShapeKernels.h"

namespace bt {
namespace {

/// Calls launch(tiles, their elements) on all tiles, for kernels that need scratch memory. On the host one
/// tile after another uses the same memory again, which would else push the batch out of the cache.
template <class Launch>
void inPieces(Queue& queue, const EventTiles& tiles, Launch launch) {
  if (!queue.device().isHost()) {
    launch(tiles.spans(), tiles.elements());
    return;
  }
  const detail::TileSpans all = tiles.spans();
  for (int tile = 0; tile < tiles.places() / detail::tileWidth; ++tile) {
    launch(all.slice(tile, 1), all.starts[tile + 1] - all.starts[tile]);
  }
}

/// Leaves a buffer that is large enough as it is. The first piece has the largest events.
template <class T>
Span<T> atLeast(Queue& queue, Buffer<T>& buffer, std::int64_t size) {
  if (buffer.size() < size) {
    buffer = queue.allocate<T>(size);
  }
  return buffer;
}

template <class Kernel>
void cluster(Queue& queue, const EventTiles& tiles, Kernel kernel) {
  using detail::PseudoJets;
  if (tiles.elements() / detail::tileWidth > PseudoJets::mostParticles) {
    if (const int most = std::ranges::max(queue.download(tiles.spans().count));
        most > PseudoJets::mostParticles) {
      throw InputError(concat("an event has ", most, " particles to cluster into jets; the limit is ",
                              PseudoJets::mostParticles));
    }
  }
  Buffer<double> columns;
  Buffer<Packed<double>> momenta;
  Buffer<int> slots;
  inPieces(queue, tiles, [&](const detail::TileSpans& some, std::int64_t elements) {
    kernel.tiles = some;
    kernel.scratch = {atLeast(queue, columns, PseudoJets::columnsFor(elements)),
                      atLeast(queue, momenta, PseudoJets::namesFor(elements)),
                      atLeast(queue, slots, PseudoJets::namesFor(elements))};
    queue.launch(some.event.size(), kernel);
  });
}

}  // namespace

Buffer<EventShapes> findEventShapes(Queue& queue, const EventTiles& tiles) {
  auto shapes = queue.allocate<EventShapes>(tiles.events());
  Buffer<double> projections;
  inPieces(queue, tiles, [&](const detail::TileSpans& some, std::int64_t elements) {
    queue.launch(some.event.size(),
                 detail::FindShapes{some, atLeast(queue, projections, 2 * elements), shapes});
  });
  return shapes;
}

Buffer<EventAxes> findEventAxes(Queue& queue, const EventTiles& tiles) {
  auto axes = queue.allocate<EventAxes>(tiles.events());
  queue.launch(tiles.places(), detail::FindThrustAxes{tiles.spans(), axes});
  queue.launch(tiles.places(), detail::FindSphericityAxes{tiles.spans(), axes});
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
