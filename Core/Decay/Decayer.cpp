#include "Core/Decay/Decayer.h"

#include "Core/Base/Error.h"
#include "Core/Decay/detail/Cascade.h"
#include "Core/Decay/detail/DecayModel.h"

namespace bt {

Decayer::Decayer(const DecayConfig& config, const ParticleTable& table)
    : model_{std::make_unique<detail::cascade::DecayModel>(config, table)} {}

Decayer::~Decayer() = default;

DecayedEvents Decayer::decay(Queue& queue, const Particles& events, const RandomKey<>& key,
                             std::span<const std::uint64_t> numbers) const {
  if (std::ssize(numbers) != events.events()) {
    throw Error(concat(events.events(), " events to decay came with ", numbers.size(), " event numbers"));
  }
  return detail::cascade::runCascade(queue, *model_, events, key, numbers);
}

}  // namespace bt
