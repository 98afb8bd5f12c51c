#include "tests/Core/TrackSelection/Events.h"

#include <numeric>

#include "Core/Simulation/TruthGroups.h"
#include "Core/Tracking/TrackFitter.h"

namespace bt::test {

Queue queueOn(const std::string& backend) {
  return Queue{Device{{.backend = backend}}};
}

Events simulate(const Detector& detector, const GunConfig& gun, int events) {
  Queue queue = queueOn("cpu");
  std::vector<std::uint64_t> numbers(events);
  std::iota(numbers.begin(), numbers.end(), 0);
  Particles particles = shootParticles(queue, gun, moduleKey(1, "gun"), numbers);
  auto [hits, truth] = TrackerSimulator{detector}.simulate(queue, particles, moduleKey(1, "hits"), numbers);
  Tracks tracks = TrackFitter{detector}.fit(queue, hits, groupHitsByParticle(queue, particles, truth, 7, 7));
  const Lists whole = listsOf(groupHitsByParticle(queue, particles, truth, 7));
  const std::vector<int> starts = valuesOf(groupHitsByParticle(queue, particles, truth, 7).offsets);
  Lists lists;
  for (int event = 0; event < events; ++event) {
    for (int row = tracks.offsets.host()[event]; row < tracks.offsets.host()[event + 1]; ++row) {
      lists.push_back(whole[starts[event] + tracks.seed.host()[row]]);
    }
  }
  setLists(tracks, lists);
  return {detector, std::move(particles), std::move(hits), std::move(truth), std::move(tracks)};
}

Detector thickBarrel() {
  Detector detector{.name = "barrel", .field = {.central = 3}};
  for (int layer = 1; layer <= 10; ++layer) {
    const float radius = 40.0F * static_cast<float>(layer);
    detector.layers.push_back({.rMin = radius - 0.1F,
                               .rMax = radius + 0.1F,
                               .zMin = -1000,
                               .zMax = 1000,
                               .sigmaRPhi = 0.03F,
                               .sigmaZ = 0.1F,
                               .radiationLengths = 0.02F,
                               .xi = 3.3e-5F,
                               .pixel = layer <= 3});
  }
  return detector;
}

TrackValidation validate(const Events& events, const Tracks& tracks) {
  TrackValidation validation{events.detector,
                             {.rules = {.minHits = 3, .minNewHits = 0}, .statePoint = StatePoint::perigee}};
  validation.add({tracks, events.hits, events.truth, events.particles});
  return validation;
}

Lists listsOf(const HitLists& lists) {
  const auto offsets = lists.hitOffsets.host();
  Lists all;
  for (int row = 0; row < lists.size(); ++row) {
    all.emplace_back(lists.hit.host().begin() + offsets[row], lists.hit.host().begin() + offsets[row + 1]);
  }
  return all;
}

void setLists(HitLists& lists, const Lists& hits) {
  std::vector<int> offsets{0};
  std::vector<int> entries;
  for (const std::vector<int>& list : hits) {
    entries.insert(entries.end(), list.begin(), list.end());
    offsets.push_back(static_cast<int>(entries.size()));
  }
  lists.hitOffsets = offsets;
  lists.hit = entries;
}

}  // namespace bt::test
