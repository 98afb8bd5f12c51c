#include "Core/Transport/Transport.h"

#include "Core/Base/Error.h"
#include "Core/Transport/detail/Harvesting.h"

namespace bt {

Transport::Transport(const geo::Geometry& geometry, const MagneticField& field, const TransportConfig& config,
                     const Executor& executor)
    : tables_{std::make_unique<const transport::Tables>(geometry, field, config, executor)} {}

Transport::Transport(Transport&&) noexcept = default;
Transport::~Transport() = default;

Showers Transport::run(Queue& queue, const Particles& particles, const RandomKey<>& key,
                       std::span<const std::uint64_t> events, std::span<const double> weights) const {
  if (std::ssize(events) != particles.events() || (!weights.empty() && weights.size() != events.size())) {
    throw Error(concat("the transport got ", events.size(), " numbers and ", weights.size(), " weights for ",
                       particles.events(), " events"));
  }
  const transport::Harvest harvest = transport::runLoop(queue, *tables_, particles, key, events);
  return transport::productsOf(queue, harvest, *tables_, particles.offsets.on(queue), weights);
}

const std::vector<std::string>& Transport::materialNames() const {
  return tables_->plan().materialNames;
}

const std::vector<std::string>& Transport::groupNames() const {
  return tables_->plan().groupNames;
}

int Transport::layerCount(int group) const {
  const std::vector<int>& first = tables_->plan().firstLayerTally;
  return first.at(group + 1) - first.at(group);
}

}  // namespace bt
