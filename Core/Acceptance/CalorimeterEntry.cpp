#include "Core/Acceptance/CalorimeterEntry.h"

#include "Core/Acceptance/detail/EntryKernel.h"
#include "Core/Base/Error.h"

namespace bt {

CalorimeterEntry::CalorimeterEntry(const CalorimeterFace& face, const SolenoidField& field,
                                   const RzGrid<FieldCell>& map)
    : face_{face}, field_{field, map} {}

Arrivals CalorimeterEntry::propagate(Queue& queue, const Particles& particles) const {
  using detail::Fate;
  const detail::ParticlesIn from = detail::readParticles(queue, particles);
  const int rows = from.pdgId.size();
  Arrivals made;
  const Span<const int> offsets = particles.offsets.on(queue);
  Buffer<int> fates = queue.zeros<int>(Fate::count);
  queue.launch(
      std::max(rows, offsets.size()),
      detail::FlyToCalorimeter{face_, field_.view([&](const auto& column) { return column.on(queue); }),
                               offsets, from, made.particles.offsets.reset(queue, offsets.size()),
                               detail::resetParticles(queue, made.particles, rows), fates});
  const std::vector<int> counts = queue.download(fates.span());
  if (counts[Fate::notFinite] > 0) {
    throw InputError("an electron or photon has a momentum or position that is not finite");
  }
  made.arrived = counts[Fate::arrived];
  made.throughOpenings = counts[Fate::throughOpening];
  made.loopers = counts[Fate::looper];
  made.madeOutside = counts[Fate::madeOutside];
  return made;
}

}  // namespace bt
