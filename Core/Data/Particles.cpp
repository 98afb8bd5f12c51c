#include "Core/Data/Particles.h"

#include "Core/Compute/Primitives.h"

namespace bt {

void Particles::setUnrelated(Queue& queue) {
  fill(queue, parent.reset(queue, pdgId.size()), -1);
  fill(queue, endVertex.reset(queue, pdgId.size()), -1);
  queue.clear(colour.reset(queue, pdgId.size()));
  queue.clear(anticolour.reset(queue, pdgId.size()));
}

}  // namespace bt
