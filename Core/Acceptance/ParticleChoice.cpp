#include "Core/Acceptance/ParticleChoice.h"

#include "Core/Acceptance/detail/CountKernel.h"

namespace bt {

Column<int> ParticleChoice::count(Queue& queue, const Particles& particles) const {
  Column<int> counts;
  queue.launch(particles.events(),
               detail::CountChosenParticles{
                   pdgIds_.on(queue), cuts_.decayed, cuts_.minPt,
                   cuts_.maxEta.value_or(detail::infinity<double>), particles.offsets.on(queue),
                   detail::readParticles(queue, particles), counts.reset(queue, particles.events())});
  return counts;
}

}  // namespace bt
