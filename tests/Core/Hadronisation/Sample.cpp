#include "Sample.h"

#include <numeric>

#include "Bridge/ParticleJson/ParticleFile.h"
#include "Core/Species/PdgCode.h"

namespace bt::test {
namespace {

Row parton(int code, const ThreeVector<double>& momentum, int colour, int anticolour) {
  return {.pdgId = code,
          .charge = static_cast<float>(pdg::threeCharge(code)) / 3,
          .px = momentum.x,
          .py = momentum.y,
          .pz = momentum.z,
          .colour = colour,
          .anticolour = anticolour};
}

}  // namespace

const ParticleTable& table() {
  static const ParticleTable shipped = shippedParticleTable();
  return shipped;
}

const ParticleTable& narrowTable() {
  static const ParticleTable narrow = [] {
    std::vector<Species> all{table().all().begin(), table().all().end()};
    for (Species& species : all) {
      species.width = 0;
      species.minMass = species.maxMass = species.mass;
      species.modes.clear();
    }
    return ParticleTable{all};
  }();
  return narrow;
}

ClusterConfig plainModel() {
  return {.masses = {0.33, 0.45, 1.3, 4.75, 0.95},
          .light = {3.53, 1.85, 0.91, 0, 0, 1},
          .charm = {3.95, 2.56, 0.99, 0, 0, 1},
          .bottom = {3.76, 0.55, 0.63, 0, 0, 1},
          .strangeWeights = {0.37, 0.37, 0.37, 0.37},
          .diquarkWeights = {0, 0.33, 1},
          .hadronWeights = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0},
          .colourReconnection = false,
          .leadingDirection = false,
          .baryonWeights = false,
          .baryonIsospin = false,
          .lightestSingleHadron = true,
          .fissionPt = 0,
          .alignment = 0};
}

Event backToBack(int triplet, int antitriplet, double mass) {
  return {parton(triplet, {0, 0, mass / 2}, 501, 0), parton(antitriplet, {0, 0, -mass / 2}, 0, 501)};
}

Event colourLine(std::mt19937& dice, int triplet, int antitriplet, int gluons, double mass) {
  const bool loop = triplet == 0;
  const int count = gluons + (loop ? 0 : 2);
  std::uniform_real_distribution<double> flat;
  std::vector<Momentum> momenta;
  Momentum total{};
  for (int i = 0; i < count; ++i) {
    const double energy = std::pow(100, flat(dice));
    const double cosine = 2 * flat(dice) - 1;
    momenta.push_back({energy, energy * direction(cosine, flat(dice))});
    total = total + momenta.back();
  }
  Event event;
  for (int i = 0; i < count; ++i) {
    const auto momentum = (mass / massOf(total)) * toRestFrame(momenta[i], total, massOf(total)).p;
    const int before = 501 + (i + count - 1) % count;
    if (!loop && i == 0) {
      event.push_back(parton(triplet, momentum, 501, 0));
    } else if (!loop && i == count - 1) {
      event.push_back(parton(antitriplet, momentum, 0, before));
    } else {
      event.push_back(parton(pdg::gluon, momentum, 501 + i, before));
    }
  }
  return event;
}

std::vector<Event> hadronise(Queue& queue, const Hadroniser& hadroniser, const std::vector<Event>& events,
                             std::uint64_t firstEvent) {
  std::vector<std::uint64_t> numbers(events.size());
  std::iota(numbers.begin(), numbers.end(), firstEvent);
  const Particles partons = toParticles(events);
  const HadronisedEvents made = hadroniser.hadronise(queue, partons, moduleKey(1, "hadronise"), numbers);
  queue.finish();
  return toEvents(made.particles);
}

std::vector<Event> hadronsOf(const ClusterConfig& config, const std::vector<Event>& events,
                             const ParticleTable& species) {
  Queue queue{Device{{.backend = "cpu"}}};
  std::vector<Event> made = hadronise(queue, Hadroniser{config, species}, events);
  for (Event& event : made) {
    std::erase_if(event, [](const Row& row) { return row.status != ParticleStatus::final; });
  }
  return made;
}

}  // namespace bt::test
