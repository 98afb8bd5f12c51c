#include "Core/EventShapes/EventTiles.h"

#include "Core/Compute/Primitives.h"
#include "Core/EventShapes/detail/TileKernels.h"

namespace bt {

EventTiles::EventTiles(Queue& queue, const Particles& particles, const Selection& selection)
    : events_{selection.counts.size()} {
  using detail::tileWidth;
  const int tiles = (events_ + tileWidth - 1) / tileWidth;
  const int places = tiles * tileWidth;

  auto keys = queue.allocate<int>(events_);
  auto keyOffsets = queue.allocate<int>(detail::multiplicityKeys + 1);
  auto placeOf = queue.allocate<int>(events_);
  event_ = queue.allocate<int>(places);
  queue.launch(events_, detail::KeyByMultiplicity{selection.counts, keys});
  groupByKey(queue, keys, keyOffsets, placeOf);
  invertPermutation(queue, placeOf, event_.span().first(events_));

  auto sizes = queue.allocate<int>(tiles);
  count_ = queue.allocate<int>(places);
  starts_ = queue.allocate<int>(tiles + 1);
  queue.launch(tiles, detail::SizeTiles{selection.counts, event_, count_, sizes});
  prefixSum(queue, sizes, starts_);

  const int elements = queue.read(starts_.span(), tiles);
  for (Buffer<double>* component : {&energy_, &px_, &py_, &pz_}) {
    *component = queue.allocate<double>(elements);
  }
  queue.launch(places,
               detail::FillTiles{selection, spans(), particles.px.on(queue), particles.py.on(queue),
                                 particles.pz.on(queue), particles.mass.on(queue), energy_, px_, py_, pz_});
}

}  // namespace bt
