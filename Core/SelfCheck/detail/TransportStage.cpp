#include "Core/SelfCheck/detail/TransportStage.h"

#include <numeric>

#include "Core/Data/ParticleSpans.h"
#include "Core/Material/StandardMaterials.h"
#include "Core/Transport/HandoverTransport.h"
#include "Core/Transport/Transport.h"

namespace bt::detail {
namespace {

geo::Description rings() {
  constexpr int layers = 12;
  geo::Description rings;
  for (const char* name : {"G4_lAr", "G4_Pb"}) {
    rings.materials.push_back(findStandardMaterial(name).value());
  }
  rings.solids.push_back({"world", geo::Box{{120, 120, 150}}});
  rings.volumes.push_back({.name = "world", .solid = 0, .material = 0, .sensitiveDetector = "argon"});
  for (int layer = 1; layer <= layers; ++layer) {
    // A gap in phi makes some of them Boolean solids.
    rings.solids.push_back(
        {"ring", geo::Tube{8.0 * layer, 8.0 * layer + 2, 100, {0, layer % 4 == 0 ? 6 : geo::fullTurn}}});
    rings.volumes.push_back({.name = "ring", .solid = layer, .material = 1});
    rings.volumes[0].daughters.push_back({"ring", layer, layer});
  }
  return rings;
}

/// The same with so many cells that each track keeps its own.
geo::Description slicedRings() {
  constexpr int slices = 20'000;
  geo::Description sliced = rings();
  const auto block = static_cast<int>(sliced.volumes.size());
  sliced.solids.push_back({"block", geo::Box{{5, 5, 10}}});
  sliced.solids.push_back({"slice", geo::Box{{5, 5, 10.0 / slices}}});
  sliced.volumes.push_back({.name = "block",
                            .solid = block,
                            .material = 1,
                            .replica = geo::Replica{block + 1, geo::Axis::z, slices, 20.0 / slices}});
  sliced.volumes.push_back({.name = "slice", .solid = block + 1, .material = 1});
  sliced.volumes[0].daughters.push_back({"block", block, 0, {{}, {110, 110, 135}}});
  return sliced;
}

Particles photons(int events, int each) {
  const Device scalar{{.backend = "scalar"}};
  Queue queue{scalar};
  Particles particles;
  const ParticlesOut rows = resetParticles(queue, particles, std::int64_t{events} * each);
  RandomStream<double> random{moduleKey(1, "photons")};
  for (int row = 0; row < events * each; ++row) {
    const auto flat = random.uniforms();
    const geo::Vector momentum = (0.002 * (1 + row % 16)) * direction(2 * flat.value[0] - 1, flat.value[1]);
    rows.set(row, {.pdgId = 22, .px = momentum.x, .py = momentum.y, .pz = momentum.z});
  }
  const std::span<int> offsets = particles.offsets.reset(events + 1);
  for (int event = 0; event <= events; ++event) {
    offsets[event] = event * each;
  }
  return particles;
}

struct Calorimeter {
  Calorimeter(int eventCount, int each) : particles{photons(eventCount, each)}, events(eventCount) {
    std::iota(events.begin(), events.end(), std::uint64_t{1} << 33U);
  }

  Particles particles;
  std::vector<std::uint64_t> events;
  geo::Geometry geometry{rings()};
  Transport transport{geometry,
                      {.map = {-150, 150, 170, 2, 1, {{3.0F, -0.1F}, {2.8F, 0.1F}}}},
                      {.grids = {{"argon", {8, 0.1, 10}, true}}}};
};

struct Guest {
  explicit Guest(int count) {
    RandomStream<float> random{moduleKey(1, "handed")};
    for (int index = 0; index < count; ++index) {
      const auto [flat] = random.uniforms();
      tracks.push_back({{{0, 0, 0}, 0, direction(2 * flat[0] - 1, flat[1]), 0.02F * flat[2]},
                        static_cast<std::uint64_t>(index),
                        index % 2 == 0 ? 22 : -11});
    }
  }

  std::vector<transport::HandedTrack> tracks;
  geo::Geometry geometry{slicedRings()};
  transport::HandoverTransport transport{
      geometry, {}, {}, [](int, int material, double) { return 0.003 * (1 + material); }};
};

}  // namespace

Stage transportStage(int events, int particlesPerEvent) {
  constexpr int particlesPerShower = 4;
  const auto sample = std::make_shared<const Calorimeter>(events, particlesPerEvent / particlesPerShower + 1);
  const auto run = [sample](Queue& queue) {
    Showers made = sample->transport.run(queue, sample->particles, moduleKey(1, "transport"), sample->events);
    return outputOf(std::move(made.hits), std::move(made.escapes), std::move(made.sums));
  };
  return {.name = "EM transport", .run = run, .runsInRounds = true};
}

Stage handoverStage(int tracks) {
  const auto sample = std::make_shared<const Guest>(tracks);
  const auto run = [sample](Queue& queue) {
    const transport::Histories made = sample->transport.run(queue, sample->tracks, 1 << 20);
    std::vector<double> steps;
    std::vector<double> returns;
    for (const transport::ReportedStep& step : made.steps) {
      steps.insert(steps.end(), {step.deposit, step.length, step.before.position.x, step.after.time});
    }
    for (const transport::ReturnedTrack& track : made.returns) {
      returns.insert(returns.end(), {track.point.energy, track.point.position.x});
    }
    StageOutput output;
    output.addColumn<double>("steps", steps);
    output.addColumn<double>("returns", returns);
    return output;
  };
  return {.name = "EM offload", .run = run, .runsInRounds = true};
}

}  // namespace bt::detail
