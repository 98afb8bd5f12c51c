#include "Core/TrackSelection/detail/Course.h"

#include "Core/Base/Error.h"

namespace bt::detail::selection {

BeamView BeamView::of(Queue& queue, const BeamSpot* beam, int events) {
  if (beam == nullptr) {
    return {};
  }
  if (beam->x.size() != events) {
    throw InputError(concat(beam->x.size(), " beam spots came with ", events, " events"));
  }
  return {beam->x.on(queue),    beam->y.on(queue),      beam->z.on(queue),     beam->dxdz.on(queue),
          beam->dydz.on(queue), beam->sigmaX.on(queue), beam->sigmaY.on(queue)};
}

}  // namespace bt::detail::selection
