#include "Core/Reconstruction/V0Finder.h"

#include "Core/Base/Error.h"
#include "Core/Compute/Primitives.h"
#include "Core/Reconstruction/detail/V0Kernels.h"

namespace bt {

V0s V0Finder::find(Queue& queue, const Tracks& tracks, const BeamSpot* beamSpot) const {
  using namespace detail;
  const auto on = [&](const auto& column) { return column.on(queue); };
  VertexTracks states{field_.view(on),     on(tracks.offsets), on(tracks.x),
                      on(tracks.y),        on(tracks.z),       on(tracks.phi),
                      on(tracks.cotTheta), on(tracks.qOverPt), {}};
  for (std::size_t element = 0; element < tracks.covariance.size(); ++element) {
    states.covariance[element] = on(tracks.covariance[element]);
  }
  BeamLines beams;
  if (beamSpot != nullptr) {
    if (beamSpot->x.size() != tracks.events()) {
      throw InputError("the beam spot needs one row for each event");
    }
    beams = {on(beamSpot->x),      on(beamSpot->y),    on(beamSpot->z),   on(beamSpot->sigmaX),
             on(beamSpot->sigmaY), on(beamSpot->dxdz), on(beamSpot->dydz)};
  }

  const int rows = tracks.x.size();
  Buffer<int> charges = queue.allocate<int>(rows);
  Buffer<int> counts = queue.allocate<int>(rows);
  Buffer<int> firstV0 = queue.allocate<int>(rows + 1);
  queue.launch(rows, MarkDisplaced{states, beams, config_.minImpactSignificance, charges});
  PairTracks pairing{config_, states, beams, charges, counts};
  queue.launch(rows, pairing);
  prefixSum(queue, counts, firstV0);

  V0s made;
  const int count = queue.read(firstV0.span(), rows);
  const auto room = [&](auto& column) { return column.reset(queue, count); };
  pairing.firstV0 = firstV0.span();
  pairing.v0s = {room(made.positive),
                 room(made.negative),
                 room(made.x),
                 room(made.y),
                 room(made.z),
                 room(made.px),
                 room(made.py),
                 room(made.pz),
                 room(made.mass),
                 room(made.chi2),
                 room(made.flightSignificance)};
  queue.launch(rows, pairing);
  const int edges = tracks.events() + 1;
  pickOffsets(queue, firstV0, states.offsets, made.offsets.reset(queue, edges));
  return made;
}

}  // namespace bt
