// The simulation on planar modules, maps and dead regions.

#include <map>
#include <set>

#include "Core/Compute/FourVector.h"
#include "Core/Simulation/PileUp.h"
#include "Core/Tracking/Material.h"
#include "Core/Tracking/ModuleOutline.h"
#include "Experiment/Cms/Cms.h"
#include "Experiment/Toy/Toy.h"
#include "Sample.h"

namespace bt {
namespace {

using Vector = ThreeVector<double>;

template <class T>
Vector vectorOf(const std::array<T, 3>& values) {
  return {values[0], values[1], values[2]};
}

Vector measuredAt(const Sample& sample, int hit) {
  return {sample.hits.x.host()[hit], sample.hits.y.host()[hit], sample.hits.z.host()[hit]};
}

Vector crossedAt(const Sample& sample, int hit) {
  return {sample.truth.x.host()[hit], sample.truth.y.host()[hit], sample.truth.z.host()[hit]};
}

Vector momentumAt(const Sample& sample, int hit) {
  return {sample.truth.px.host()[hit], sample.truth.py.host()[hit], sample.truth.pz.host()[hit]};
}

/// In u, v and along the normal.
Vector localOf(const SensorModule& module, const Vector& point) {
  const Vector offset = point - vectorOf(module.centre);
  return {dot(offset, vectorOf(module.uAxis)), dot(offset, vectorOf(vAxisOf(module))),
          dot(offset, vectorOf(module.normal))};
}

/// Negative inside the outline.
double beyondEdge(const SensorModule& module, const Vector& local) {
  const double far = module.farHalfWidth > 0 ? module.farHalfWidth : module.halfWidth;
  const double halfWidth = std::lerp(double{module.halfWidth}, far, (local.y / module.halfLength + 1) / 2);
  return std::max(std::abs(local.x) - halfWidth, std::abs(local.y) - module.halfLength);
}

Detector withoutMaterial(Detector detector) {
  detector.materialMap = {};
  for (Layer& layer : detector.layers) {
    layer.radiationLengths = layer.xi = 0;
  }
  return detector;
}

/// Squares across the x axis, in no field. Each list of x is one layer.
Detector telescope(const std::vector<std::vector<float>>& layers) {
  Detector detector;
  for (const auto& places : layers) {
    Layer layer{.rMin = places.front(),
                .rMax = places.back() + 50,
                .zMin = -200,
                .zMax = 200,
                .sigmaRPhi = 0.01F,
                .sigmaZ = 0.01F};
    for (const float x : places) {
      layer.modules.push_back({.centre = {x, 0, 0},
                               .normal = {1, 0, 0},
                               .uAxis = {0, 1, 0},
                               .halfWidth = 200,
                               .halfLength = 200});
    }
    detector.layers.push_back(layer);
  }
  return detector;
}

GunConfig pencil(int count, double phi = 0) {
  return {.multiplicity = count,
          .ptMin = 2,
          .ptMax = 2,
          .etaMin = 0,
          .etaMax = 0,
          .phiMin = phi,
          .phiMax = phi,
          .vertexSigmaXY = 0,
          .vertexSigmaZ = 0};
}

void expectBinomial(std::int64_t found, double trials, double chance) {
  EXPECT_NEAR(static_cast<double>(found), trials * chance, 4 * std::sqrt(trials * chance * (1 - chance)));
}

TEST(ModuleSimulation, AStraightTrackMeetsExactlyTheModulesInItsWay) {
  for (Detector detector : {withoutMaterial(cmsPhase1()), withoutMaterial(cmsPhase2())}) {
    detector.field = {};
    const Sample sample = simulate(
        detector,
        shoot({.multiplicity = 40, .etaMin = -2.4, .etaMax = 2.4, .vertexSigmaXY = 30, .vertexSigmaZ = 100}));
    ASSERT_EQ(sample.groups.size(), 40);
    const Particles& all = sample.particles;
    for (int row = 0; row < 40; ++row) {
      const Vector start{all.x.host()[row], all.y.host()[row], all.z.host()[row]};
      const Vector along = unit(Vector{all.px.host()[row], all.py.host()[row], all.pz.host()[row]});
      std::map<double, std::pair<int, int>> expected;
      for (int layer = 0; layer < std::ssize(detector.layers); ++layer) {
        const auto& modules = detector.layers[layer].modules;
        for (int index = 0; index < std::ssize(modules); ++index) {
          const Vector normal = vectorOf(modules[index].normal);
          const double path = dot(vectorOf(modules[index].centre) - start, normal) / dot(along, normal);
          if (path > 0 && beyondEdge(modules[index], localOf(modules[index], start + path * along)) < 0) {
            expected[path] = {layer, index};
          }
        }
      }
      ASSERT_EQ(sample.hitsOf(row).size(), expected.size()) << detector.name << ' ' << row;
      auto next = expected.begin();
      for (const int hit : sample.hitsOf(row)) {
        EXPECT_EQ(std::pair(sample.hits.layer.host()[hit], sample.hits.module.host()[hit]), next->second);
        EXPECT_LT(length(crossedAt(sample, hit) - (start + (next++)->first * along)), 1e-3);
      }
    }
  }
}

TEST(ModuleSimulation, CmsIsHermeticAndItsModulesOverlap) {
  for (const Detector& detector : {cmsPhase1(), cmsPhase2()}) {
    constexpr int count = 2000;
    const Sample sample = simulate(detector, shoot({.multiplicity = count,
                                                    .ptMin = 0.9,
                                                    .logPt = true,
                                                    .etaMin = -2.4,
                                                    .etaMax = 2.4,
                                                    .vertexSigmaXY = 0,
                                                    .vertexSigmaZ = 35}));
    ASSERT_EQ(sample.groups.size(), count);
    int withThreePixels = 0;
    int withNineLayers = 0;
    int layersCrossed = 0;
    for (int particle = 0; particle < count; ++particle) {
      std::set<int> layers;
      for (const int hit : sample.hitsOf(particle)) {
        layers.insert(sample.hits.layer.host()[hit]);
      }
      withThreePixels +=
          std::ranges::count_if(layers, [&](int layer) { return detector.layers[layer].pixel; }) >= 3 ? 1 : 0;
      withNineLayers += layers.size() >= 9 ? 1 : 0;
      layersCrossed += static_cast<int>(layers.size());
    }
    EXPECT_GT(withThreePixels, 0.98 * count) << detector.name;
    EXPECT_GT(withNineLayers, 0.99 * count) << detector.name;
    EXPECT_GT(sample.hits.size(), 1.05 * layersCrossed) << detector.name;
    EXPECT_LT(sample.hits.size(), 1.35 * layersCrossed) << detector.name;
  }
}

TEST(ModuleSimulation, HitsLieOnTheirModulesAndScatterAsTheirCovarianceSays) {
  for (const Detector& detector : {cmsPhase1(), cmsPhase2()}) {
    const Sample sample = simulate(
        detector, shoot({.multiplicity = 1000, .ptMin = 0.2, .logPt = true, .etaMin = -3, .etaMax = 3}),
        {.noiseHits = 20, .noiseFraction = 0.1, .looperTurns = 1});
    std::map<std::string, std::vector<double>> pulls;
    for (int hit = 0; hit < sample.hits.size(); ++hit) {
      const Layer& layer = detector.layers[sample.hits.layer.host()[hit]];
      const SensorModule& module = layer.modules.at(sample.hits.module.host()[hit]);
      const Vector local = localOf(module, measuredAt(sample, hit));
      ASSERT_LT(std::max(std::abs(local.z), beyondEdge(module, local)), 1e-3);
      if (module.stripRows == 1) {
        ASSERT_NEAR(local.y, 0, 1e-3);
      }
      const auto product = [&](const Vector& a, const Vector& b) {
        const auto c = [&](int index) { return double{sample.hits.covariance[index].host()[hit]}; };
        return dot(
            a, Vector{dot({c(0), c(1), c(3)}, b), dot({c(1), c(2), c(4)}, b), dot({c(3), c(4), c(5)}, b)});
      };
      const Vector u = vectorOf(module.uAxis);
      const Vector v = vectorOf(vAxisOf(module));
      ASSERT_NEAR(product(vectorOf(module.normal), vectorOf(module.normal)), 0, 1e-6 * product(v, v));
      if (sample.truth.particle.host()[hit] >= 0) {
        const Vector error = measuredAt(sample, hit) - crossedAt(sample, hit);
        const Vector across = u - product(u, v) / product(v, v) * v;
        const std::string kind = std::to_string(layer.subdetector);
        pulls["across " + kind].push_back(dot(error, across) / std::sqrt(product(across, across)));
        pulls["along " + kind].push_back(dot(error, v) / std::sqrt(product(v, v)));
      }
    }
    for (const auto& [name, values] : pulls) {
      const double meanSquare = std::inner_product(values.begin(), values.end(), values.begin(), 0.0) /
                                static_cast<double>(values.size());
      // Four standard errors, and 1% because crossings are not quite uniform along a strip.
      EXPECT_NEAR(std::sqrt(meanSquare), 1, 0.01 + 4 / std::sqrt(2.0 * static_cast<double>(values.size())))
          << detector.name << ' ' << name;
    }
  }
}

TEST(ModuleSimulation, ALayersMaterialActsOnceAndComesFromTheMap) {
  Detector detector = telescope({{50, 50, 60}, {100}, {150}, {250}});
  detector.layers[0].xi = 1;  // the map stands in for it
  detector.materialMap = {
      .zMax = 10, .rMax = 160, .zCells = 1, .rCells = 2, .cells = {{0, 1e-4F}, {0, 3e-4F}}};
  constexpr double phi = 0.5;
  const Sample sample = simulate(detector, shoot(pencil(1, phi)));
  std::vector<double> energies;
  for (const int hit : sample.hitsOf(0)) {
    energies.push_back(std::hypot(length(momentumAt(sample, hit)), constants::pionMass));
  }
  ASSERT_EQ(energies.size(), 6U);
  const double loss = meanEnergyLoss(2.0, constants::pionMass, 1e-4 / std::cos(phi));
  const double expected[] = {loss, 0, 0, 3 * loss, 0};  // the third layer is crossed at r = 171
  for (int step = 0; step < 5; ++step) {
    EXPECT_NEAR(energies[step] - energies[step + 1], expected[step], 1e-3 * loss) << step;
  }
}

TEST(ModuleSimulation, HadronsInteractAndLeptonsDoNot) {
  constexpr int count = 4000;
  Detector detector = telescope({{50}, {60}});
  detector.layers[0].radiationLengths = 0.4F;
  const TrackerSimulator simulator{detector, {.interactionsPerX0 = 0.5}};
  Queue queue{Device{{.backend = "cpu"}}};
  GunConfig gun = pencil(count, 0.8);
  ParticleLosses losses;
  const SimulatedHits pions = simulator.simulate(queue, shoot(gun), moduleKey(1, "hits"), Events{0}, &losses);
  expectBinomial(losses.interactions, count, 1 - std::exp(-0.2 / std::cos(0.8)));
  EXPECT_EQ(pions.hits.size(), 2 * std::int64_t{count} - losses.interactions);
  gun.pdgId = -13;
  EXPECT_EQ(simulator.simulate(queue, shoot(gun), moduleKey(1, "hits"), Events{0}).hits.size(), 2 * count);
}

TEST(ModuleSimulation, StripsLoseHitsAndNoiseFillsTheArea) {
  constexpr int count = 5000;
  Detector detector = telescope({{50}, {60, 70}});
  detector.layers[0].pixel = true;
  SensorModule& wedge = detector.layers[1].modules[1];
  wedge.halfWidth = 50;
  wedge.farHalfWidth = 150;
  const Sample sample =
      simulate(detector, shoot(pencil(count)), {.stripInefficiency = 0.2, .noiseFraction = 0.5});
  int real[2] = {};
  int noise[2] = {};
  int onWedge = 0;
  int onWideHalf = 0;
  for (int hit = 0; hit < sample.hits.size(); ++hit) {
    const bool isNoise = sample.truth.particle.host()[hit] < 0;
    const int layer = sample.hits.layer.host()[hit];
    noise[layer] += isNoise ? 1 : 0;
    real[layer] += isNoise ? 0 : 1;
    if (isNoise && sample.hits.module.host()[hit] == 1) {
      ++onWedge;
      onWideHalf += sample.hits.z.host()[hit] > 0 ? 1 : 0;
    }
  }
  EXPECT_EQ(real[0], count);
  expectBinomial(real[1], 2 * count, 0.8);
  expectBinomial(noise[0], real[0], 0.5);
  expectBinomial(noise[1], real[1], 0.5);
  expectBinomial(onWedge, noise[1], 1.0 / 3);
  expectBinomial(onWideHalf, onWedge, 125.0 / 200);
}

TEST(ModuleSimulation, DeadRegionsAndGapsHaveNoHits) {
  for (Detector detector : {toyBarrel(), cmsPhase2()}) {
    detector.layers[1].deadRegions = {
        {.phiMin = 2.5F, .phiMax = -2, .qMin = 0, .qMax = 500}};  // across phi = pi
    const bool ideal = detector.layers[2].modules.empty();
    detector.layers[2].gapMax = 30;
    const Sample sample = simulate(detector, shoot({.multiplicity = 1000}), {.noiseHits = 100});
    int inRegion[2] = {};
    int inGap = 0;
    for (int hit = 0; hit < sample.hits.size(); ++hit) {
      const Vector point =
          sample.truth.particle.host()[hit] < 0 ? measuredAt(sample, hit) : crossedAt(sample, hit);
      const double phi = std::atan2(point.y, point.x);
      const int layer = sample.hits.layer.host()[hit];
      if (layer == 1 && (phi > 2.5 || phi < -2)) {
        ++inRegion[point.z > 0 ? 1 : 0];
      }
      inGap += ideal && layer == 2 && point.z > 0 && point.z < 30 ? 1 : 0;
    }
    EXPECT_GT(inRegion[0], 100);
    EXPECT_EQ(inRegion[1], 0);
    EXPECT_EQ(inGap, 0);
  }
}

TEST(ModuleSimulation, ADecayingParticleEndsWhereItsDaughtersStart) {
  // A charged one that decays at x = 120 to two, and a parton, which leaves nothing.
  Particles particles = shoot(pencil(4));
  particles.status = {2, 1, 1, 11};
  particles.x = {0, 120, 120, 0};
  particles.parent = {-1, 0, 0, -1};
  particles.endVertex = {0, -1, -1, -1};
  const Sample sample = simulate(telescope({{50}, {119.9F}, {120.1F}}), std::move(particles));
  ASSERT_EQ(sample.hits.size(), 4);
  for (int hit = 0; hit < 4; ++hit) {
    EXPECT_EQ(sample.truth.particle.host()[hit] == 0, sample.hits.layer.host()[hit] < 2);
  }
}

TEST(ModuleSimulation, ALooperIsFollowedForItsTurnsAndCounted) {
  Detector detector = telescope({{50}});
  detector.field.central = 4;
  GunConfig gun = pencil(1);
  gun.ptMin = gun.ptMax = 90 * 4 * constants::bending;  // crosses x = 50 once each way in a turn
  Queue queue{Device{{.backend = "cpu"}}};
  for (const auto& [turns, hits] : {std::pair{0.0, 2}, {0.5, 2}, {1.0, 4}, {100.0, 202}}) {
    ParticleLosses losses;
    const TrackerSimulator simulator{detector, {.looperTurns = turns}};
    EXPECT_EQ(simulator.simulate(queue, shoot(gun), moduleKey(1, "hits"), Events{0}, &losses).hits.size(),
              hits);
    EXPECT_EQ(losses.loopers, 1);
  }
}

TEST(ModuleSimulation, AFieldMapConservesCanonicalAngularMomentum) {
  // Bz = B (1 - z / L) and Br = B r / (2 L) have the potential A = r Bz / 2, and are linear, so that the
  // interpolation is exact. Without Br, r (p + q A) would change by up to 100 GeV mm.
  constexpr double field = 3;
  constexpr double scale = 4000;
  Detector detector = withoutMaterial(cmsPhase1());
  detector.fieldMap = {.zMin = -4000, .zMax = 4000, .rMax = 1400, .zCells = 4, .rCells = 700};
  detector.fieldMap.axisX = 100;
  for (int z = -3000; z <= 3000; z += 2000) {
    for (int r = 1; r < 1400; r += 2) {
      detector.fieldMap.cells.push_back(
          {static_cast<float>(field * (1 - z / scale)), static_cast<float>(field * r / (2 * scale))});
    }
  }
  const Sample sample = simulate(
      detector, shoot({.multiplicity = 100, .ptMax = 2, .etaMin = -2, .etaMax = 2, .vertexSigmaXY = 0}));
  ASSERT_GT(sample.hits.size(), 1500);
  for (int hit = 0; hit < sample.hits.size(); ++hit) {
    const int particle = sample.truth.particle.host()[hit];
    const Particles& made = sample.particles;
    const auto aboutAxis = [&](Vector point, const Vector& momentum) {
      point.x -= detector.fieldMap.axisX;
      const double potential =
          constants::bending * field * (1 - point.z / scale) * (square(point.x) + square(point.y)) / 2;
      return cross(point, momentum).z + made.charge.host()[particle] * potential;
    };
    const double atStart =
        aboutAxis({0, 0, made.z.host()[particle]}, {made.px.host()[particle], made.py.host()[particle], 0});
    ASSERT_NEAR(aboutAxis(crossedAt(sample, hit), momentumAt(sample, hit)), atStart, 0.1);
  }
}

TEST(ModuleSimulation, APiledUpEventIsTheSameAloneAndInABatchOnEveryBackend) {
  const TrackerSimulator simulator{cmsPhase1(),
                                   {.noiseHits = 2,
                                    .stripInefficiency = 0.02,
                                    .noiseFraction = 0.1,
                                    .interactionsPerX0 = 0.25,
                                    .looperTurns = 0.5}};
  const auto run = [&](Queue& queue, const Events& events) {
    const Particles signal = makeMinimumBias(queue, {}, moduleKey(1, "signal"), events);
    Particles mixed =
        PileUpMixer{{.collisions = 3}}.mix(queue, signal, moduleKey(1, "mix"), events).particles;
    auto [hits, truth] = simulator.simulate(queue, mixed, moduleKey(1, "hits"), events);
    HitGroups groups = groupHitsByParticle(queue, mixed, truth, 1);
    return Sample{std::move(mixed), std::move(hits), std::move(truth), std::move(groups)};
  };
  const Events events{3, 4, std::uint64_t{1} << 40};
  Queue scalar{Device{{.backend = "scalar"}}};
  for (const Device& device : everyDevice()) {
    Queue queue{device};
    const Sample batch = run(queue, events);
    EXPECT_GT(batch.hits.size(), 2000);
    for (int event = 0; event < 3; ++event) {
      EXPECT_TRUE(bytesOfEvent(batch, event) == bytesOfEvent(run(scalar, {events[event]}), 0))
          << labelOf(device);
    }
    EXPECT_EQ(run(queue, {}).hits.events(), 0);
  }
}

}  // namespace
}  // namespace bt
