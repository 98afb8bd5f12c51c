#include "Core/Hadronisation/Hadroniser.h"

#include "Core/Base/Error.h"
#include "Core/Compute/Primitives.h"
#include "Core/Hadronisation/detail/ClusterSteps.h"
#include "Core/Hadronisation/detail/RecordKernels.h"

namespace bt {

struct Hadroniser::Model : detail::ClusterTables {
  using ClusterTables::ClusterTables;
};

Hadroniser::Hadroniser(const ClusterConfig& config, const ParticleTable& table) {
  check(config);
  model_ = std::make_unique<const Model>(config, table);
}

Hadroniser::~Hadroniser() = default;

double Hadroniser::constituentMass(int pdgId) const {
  const int flavour = detail::flavourOf(pdgId);
  if (flavour == detail::noFlavour) {
    throw InputError(concat("the cluster model cannot hadronise the code ", pdgId));
  }
  return model_->parameters().constituentMass[flavour];
}

detail::HadronSystems Hadroniser::hadronise(Queue& queue, const detail::PartonSystems& systems,
                                            const RandomKey<>& key) const {
  detail::ClusterYield made = detail::runClusterSteps(queue, *model_, systems, key);
  const int count = systems.lineages.size();
  auto hadrons = queue.allocate<detail::Hadron>(queue.read(made.offsets.span(), count));
  queue.launch(count, detail::CollectHadrons{made.firsts, made.offsets, made.hadrons, hadrons});
  return {std::move(made.offsets), std::move(hadrons), made.clusters};
}

HadronisedEvents Hadroniser::hadronise(Queue& queue, const Particles& events, const RandomKey<>& key,
                                       std::span<const std::uint64_t> numbers) const {
  const int count = events.events();
  const Span<const int> offsets = events.offsets.on(queue);
  const detail::ParticlesIn from = detail::readParticles(queue, events);
  auto counts = queue.allocate<int>(count);
  auto partonOffsets = queue.allocate<int>(count + 1);
  queue.launch(count, detail::CountPartons{offsets, from, counts});
  prefixSum(queue, counts, partonOffsets);

  auto partons = queue.allocate<detail::Parton>(queue.read(partonOffsets.span(), count));
  auto vertices = queue.allocate<int>(count);
  auto lineages = queue.allocate<Lineage<>>(count);
  auto byChain = queue.allocate<int>(count);
  const auto eventNumbers = queue.upload(numbers);
  queue.launch(count, detail::ListPartons{offsets, from, eventNumbers, partonOffsets, partons, vertices,
                                          lineages, byChain});

  // Only events near a threshold fail. The others come out the same each time, so all can run again.
  constexpr int mostAttempts = 200;
  HadronisedEvents result;
  const Span<int> newOffsets = result.particles.offsets.reset(queue, count + 1);
  for (int attempt = 0; attempt < mostAttempts; ++attempt) {
    const detail::ClusterYield made =
        detail::runClusterSteps(queue, *model_, {partonOffsets, partons, lineages, byChain}, key);
    auto failures = queue.zeros<int>(1);
    queue.launch(count + 1,
                 detail::ReviewEvents{offsets, partonOffsets, made.offsets, attempt == mostAttempts / 2,
                                      partons, lineages, newOffsets, failures});
    const int failed = queue.read(failures.span(), 0);
    result.retries += failed;
    if (failed == 0) {
      const detail::TableViews tables = model_->on(queue);
      const int hadrons = queue.read(made.offsets.span(), count);
      const std::int64_t rows = std::int64_t{events.pdgId.size()} + hadrons;
      queue.launch(count,
                   detail::WriteHadrons{tables.pdgId, tables.charge, offsets, vertices, made.offsets, from,
                                        made.hadrons, detail::resetParticles(queue, result.particles, rows)});
      result.clusters = made.clusters;
      result.singleHadrons = 2 * result.clusters - hadrons;
      return result;
    }
  }
  throw InputError(
      concat("the partons have too little energy to form hadrons: ", mostAttempts, " attempts failed"));
}

}  // namespace bt
