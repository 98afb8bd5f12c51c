#include <array>
#include <limits>

#include "Core/Tracking/Material.h"
#include "Experiment/Toy/Toy.h"
#include "Sample.h"

namespace bt {
namespace {

template <class Quantity>
std::vector<double> ofEach(const Particles& particles, Quantity quantity) {
  std::vector<double> values(particles.size());
  for (int i = 0; i < particles.size(); ++i) {
    values[i] = quantity(particles.px.host()[i], particles.py.host()[i], particles.pz.host()[i]);
  }
  return values;
}

double etaOf(double px, double py, double pz) {
  return std::asinh(pz / std::hypot(px, py));
}

TEST(ParticleGun, DefaultsAreThoseOfThePaper) {
  const Particles particles = shoot({.multiplicity = 5000});
  checkShape(particles);
  expectUniform(ofEach(particles, [](double px, double py, double) { return std::hypot(px, py); }), 0.5, 10);
  expectUniform(ofEach(particles, [](double px, double py, double) { return std::atan2(py, px); }),
                -pi<double>, pi<double>);
  expectUniform(ofEach(particles, etaOf), -1, 1);
  expectMoments({particles.charge.host().begin(), particles.charge.host().end()}, 0, 1);
  expectMoments(onHost(particles.x), 0, 1);
  expectMoments(onHost(particles.y), 0, 1);
  expectMoments(onHost(particles.z), 0, 10);
}

TEST(ParticleGun, KeepsToItsSpectrumGapAndCharge) {
  const Particles particles = shoot({.multiplicity = 5000,
                                     .ptMin = 0.1,
                                     .ptMax = 1000,
                                     .logPt = true,
                                     .etaMin = -2,
                                     .etaMax = 2.4,
                                     .etaGapMin = 1,
                                     .etaGapMax = 1.4,
                                     .charge = -1});
  expectUniform(
      ofEach(particles, [](double px, double py, double) { return std::log10(std::hypot(px, py)); }), -1, 3);
  std::vector<double> eta = ofEach(particles, etaOf);
  for (double& value : eta) {
    ASSERT_FALSE(std::abs(value) > 1 && std::abs(value) < 1.4) << value;
    value -= std::abs(value) > 1 ? std::copysign(0.4, value) : 0;
  }
  expectUniform(eta, -1.6, 2);
  EXPECT_EQ(onHost(particles.pdgId), std::vector(5000, -211));
}

TEST(ParticleGun, RefusesEmptyRanges) {
  EXPECT_THROW(shoot({.ptMin = 2, .ptMax = 1}), InputError);
  EXPECT_THROW(shoot({.etaGapMax = 1.5}), InputError);
  EXPECT_THROW(shoot({.etaMin = 1, .etaMax = 1, .etaGapMax = 1.5}), InputError);
  EXPECT_THROW(shoot({.charge = 2}), InputError);
}

struct Crossing {
  int layer;
  std::array<double, 6> state;
};

/// Runge-Kutta steps of 1 mm through the Lorentz force, with crossings found by linear interpolation.
std::vector<Crossing> integrate(const Detector& detector, const Particles& particles, int row) {
  using State = std::array<double, 6>;
  State now{particles.x.host()[row],  particles.y.host()[row],  particles.z.host()[row],
            particles.px.host()[row], particles.py.host()[row], particles.pz.host()[row]};
  const double momentum = std::hypot(now[3], now[4], now[5]);
  const auto slope = [&](const State& s) {
    const double force = particles.charge.host()[row] * 0.299792458e-3 *
                         detector.field.at(s[0] * s[0] + s[1] * s[1], s[2]) / momentum;
    return State{s[3] / momentum, s[4] / momentum, s[5] / momentum, force * s[4], -force * s[3], 0};
  };
  const auto plus = [](State s, double factor, const State& change) {
    std::ranges::transform(s, change, s.begin(), [&](double a, double b) { return a + factor * b; });
    return s;
  };
  std::vector<Crossing> crossings;
  while (std::hypot(now[0], now[1]) < 800 && std::abs(now[2]) < 1050) {
    const State k1 = slope(now);
    const State k2 = slope(plus(now, 0.5, k1));
    const State k3 = slope(plus(now, 0.5, k2));
    const State change = plus(plus(plus(k1, 2, k2), 2, k3), 1, slope(plus(now, 1, k3)));
    const State next = plus(now, 1.0 / 6, change);
    const double radius = std::hypot(now[0], now[1]);
    const double nextRadius = std::hypot(next[0], next[1]);
    if (radius > 10 && nextRadius < radius) {
      break;
    }
    for (int index = 0; index < std::ssize(detector.layers); ++index) {
      const Layer& layer = detector.layers[index];
      const bool barrel = layer.kind == LayerKind::barrel;
      const double part = barrel ? ((layer.rMin + layer.rMax) / 2 - radius) / (nextRadius - radius)
                                 : ((layer.zMin + layer.zMax) / 2 - now[2]) / (next[2] - now[2]);
      if (part > 0 && part <= 1) {
        const State at = plus(now, part / 6, change);
        const double r = std::hypot(at[0], at[1]);
        if (barrel ? at[2] > layer.zMin && at[2] < layer.zMax : r > layer.rMin && r < layer.rMax) {
          crossings.push_back({index, at});
        }
      }
    }
    now = next;
  }
  return crossings;
}

TEST(TrackerSimulator, CrossingsAgreeWithIntegratingTheLorentzForce) {
  for (const Detector& detector : {toyBarrel(), mkFitToy()}) {
    const double eta = detector.name == "toy-barrel" ? 1.5 : 2.4;
    const Sample sample = simulate(
        detector, shoot({.multiplicity = 60, .ptMin = 0.15, .logPt = true, .etaMin = -eta, .etaMax = eta}));
    ASSERT_EQ(sample.groups.size(), 60);
    for (int particle = 0; particle < 60; ++particle) {
      const std::vector<Crossing> expected = integrate(detector, sample.particles, particle);
      ASSERT_EQ(sample.hitsOf(particle).size(), expected.size()) << particle;
      for (std::size_t i = 0; i < expected.size(); ++i) {
        const int hit = sample.hitsOf(particle)[i];
        const HitTruth& truth = sample.truth;
        const auto [x, y, z, px, py, pz] = expected[i].state;
        ASSERT_EQ(sample.hits.layer.host()[hit], expected[i].layer);
        // A tenth of the resolution. The interpolation is off by a few um for the softest particles.
        EXPECT_LT(std::hypot(truth.x.host()[hit] - x, truth.y.host()[hit] - y, truth.z.host()[hit] - z),
                  0.01);
        EXPECT_LT(std::hypot(truth.px.host()[hit] - px, truth.py.host()[hit] - py, truth.pz.host()[hit] - pz),
                  1e-5);
      }
    }
  }
}

TEST(TrackerSimulator, HitsAreSmearedAsTheirCovarianceSays) {
  const Detector detector = mkFitToy();
  const Sample sample = simulate(detector, shoot({.multiplicity = 1000, .etaMin = -2.4, .etaMax = 2.4}));
  std::array<std::vector<double>, 6> pulls;
  for (int hit = 0; hit < sample.hits.size(); ++hit) {
    const Layer& layer = detector.layers[sample.hits.layer.host()[hit]];
    const double x = sample.hits.x.host()[hit];
    const double y = sample.hits.y.host()[hit];
    const double c = x / std::hypot(x, y);
    const double s = y / std::hypot(x, y);
    const double dx = x - sample.truth.x.host()[hit];
    const double dy = y - sample.truth.y.host()[hit];
    const auto element = [&](int index) { return double{sample.hits.covariance[index].host()[hit]}; };
    const double tangential = std::sqrt(s * s * element(0) - 2 * s * c * element(1) + c * c * element(2));
    const double radial = std::sqrt(c * c * element(0) + 2 * s * c * element(1) + s * s * element(2));
    ASSERT_NEAR(tangential, layer.sigmaRPhi, 1e-5);
    ASSERT_NEAR(radial, layer.sigmaR, 1e-5);
    const int first = layer.kind == LayerKind::barrel ? 0 : 3;
    pulls[first].push_back((dy * c - dx * s) / tangential);
    pulls[first + 1].push_back((dx * c + dy * s) / radial);
    pulls[first + 2].push_back((sample.hits.z.host()[hit] - sample.truth.z.host()[hit]) /
                               std::sqrt(element(5)));
  }
  for (const auto& values : pulls) {
    expectMoments(values, 0, 1);
  }
}

TEST(TrackerSimulator, MaterialActsAfterTheHitAndGrowsWithTheIncidence) {
  constexpr double eta = 1;
  constexpr double momentum = 2;
  const double pt = momentum / std::cosh(eta);
  for (const LayerKind kind : {LayerKind::barrel, LayerKind::endcap}) {
    const bool barrel = kind == LayerKind::barrel;
    Detector detector;
    for (const float place : {50.0F, 100.0F}) {
      detector.layers.push_back({kind, barrel ? place : 0, barrel ? place : 500, barrel ? -500 : place,
                                 barrel ? 500 : place, 1, 1, 1, 0.04F, 3e-4F});
    }
    const Sample sample = simulate(detector, shoot({.multiplicity = 5000,
                                                    .ptMin = pt,
                                                    .ptMax = pt,
                                                    .etaMin = eta,
                                                    .etaMax = eta,
                                                    .phiMin = 0,
                                                    .phiMax = 0,
                                                    .vertexSigmaXY = 0,
                                                    .vertexSigmaZ = 0}));
    const double thickness = barrel ? std::cosh(eta) : 1 / std::tanh(eta);
    const double energy = std::hypot(momentum, constants::pionMass);
    const double loss = meanEnergyLoss(momentum, constants::pionMass, 3e-4 * thickness);
    std::vector<double> sideways;
    std::vector<double> upwards;
    for (int particle = 0; particle < sample.particles.size(); ++particle) {
      ASSERT_FLOAT_EQ(sample.truth.px.host()[sample.hitsOf(particle)[0]], static_cast<float>(pt));
      const int second = sample.hitsOf(particle)[1];
      const double px = sample.truth.px.host()[second];
      const double py = sample.truth.py.host()[second];
      const double pz = sample.truth.pz.host()[second];
      ASSERT_NEAR(energy - std::hypot(std::hypot(px, py, pz), constants::pionMass), loss, 1e-6);
      sideways.push_back(py / momentum);
      upwards.push_back(std::atan2(pz, px) - std::atan(std::sinh(eta)));
    }
    const double width = scatteringWidth(momentum, momentum / energy, 0.04 * thickness);
    expectMoments(sideways, 0, width);
    expectMoments(upwards, 0, width);
  }
}

TEST(TrackerSimulator, LosesAndAddsHitsAtTheGivenRates) {
  const Detector detector = mkFitToy();
  const int all = simulate(detector, shoot({.multiplicity = 1000})).hits.size();
  const Sample sample =
      simulate(detector, shoot({.multiplicity = 1000}), {.inefficiency = 0.1, .noiseHits = 100});
  std::vector<double> places;
  for (int hit = 0; hit < sample.hits.size(); ++hit) {
    const Layer& layer = detector.layers[sample.hits.layer.host()[hit]];
    const double rSquared = square(sample.hits.x.host()[hit]) + square(sample.hits.y.host()[hit]);
    if (sample.truth.particle.host()[hit] == -1) {
      places.push_back(layer.kind == LayerKind::barrel
                           ? (sample.hits.z.host()[hit] - layer.zMin) / (layer.zMax - layer.zMin)
                           : (rSquared - square(layer.rMin)) / (square(layer.rMax) - square(layer.rMin)));
    }
  }
  EXPECT_EQ(places.size(), 2800U);
  expectUniform(places, 0, 1);
  EXPECT_NEAR(sample.hits.size() - 2800, 0.9 * all, 4 * std::sqrt(0.09 * all));
}

TEST(TrackerSimulator, TheOrderOfHitsBetraysNothing) {
  constexpr int count = 2000;
  const Sample sample = simulate(toyBarrel(), shoot({.multiplicity = count, .etaMin = 0, .etaMax = 0}));
  ASSERT_EQ(sample.hits.size(), 10 * count);
  EXPECT_TRUE(std::ranges::is_sorted(sample.hits.layer.host()));
  std::vector<double> withParticle;
  std::vector<double> withNextLayer;
  const auto standardised = [](int index) { return ((index % count + 0.5) / count - 0.5) * std::sqrt(12.0); };
  for (int particle = 0; particle < count; ++particle) {
    const auto hits = sample.hitsOf(particle);
    withParticle.push_back(standardised(hits[0]) * standardised(particle));
    withNextLayer.push_back(standardised(hits[0]) * standardised(hits[1]));
  }
  expectMoments(withParticle, 0, 1);
  expectMoments(withNextLayer, 0, 1);
}

TEST(TrackerSimulator, AwkwardParticlesEndAndLeaveTheirNeighbourAlone) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  constexpr double infinity = std::numeric_limits<double>::infinity();
  // A looper of diameter 105 mm, a tiny one, one along the beam, one at rest, NaN, infinity, a huge pz, one
  // that circles the beam, a neutral one, a decayed one, and a sound one.
  Particles particles = shoot({.multiplicity = 11, .vertexSigmaXY = 0});
  particles.px = {0.06, 1e-30, 0, 0, nan, infinity, 1e-100, 0.05, 1, 1, 1};
  particles.py = std::vector(11, 0.0);
  particles.pz = {0, 0, 1, 0, 0, 0, 1e200, 0, 0, 0, 0};
  particles.y = {0, 0, 0, 0, 0, 0, 0, 0.05 / (constants::bending * 3.8), 0, 0, 0};
  particles.charge = {1, 1, 1, 1, 1, 1, 1, 1, 0, 1, 1};
  particles.status = {1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 1};
  const Sample sample = simulate(toyBarrel(), std::move(particles));
  EXPECT_EQ(std::ranges::count(sample.truth.particle.host(), 0), 2);
  EXPECT_EQ(std::ranges::count(sample.truth.particle.host(), 10), 10);
  EXPECT_EQ(sample.hits.size(), 12);
}

TEST(TrackerSimulator, KeepsEveryHitOfManyLayersThatShareRadii) {
  Detector detector = toyBarrel();
  for (int copy = 0; copy < 30; ++copy) {
    detector.layers.push_back(Layer{detector.layers[copy]});
  }
  const Sample sample = simulate(detector, shoot({.multiplicity = 20}));
  EXPECT_EQ(sample.hits.size(), 20 * 40);
}

Sample wholeChain(Queue& queue, int multiplicity, int noiseHits, const Events& events) {
  Detector detector = mkFitToy();
  for (Layer& layer : detector.layers) {
    layer.radiationLengths = 0.02F;
    layer.xi = 1e-4F;
  }
  const GunConfig gun{
      .multiplicity = multiplicity, .ptMin = 0.05, .logPt = true, .etaMin = -3.5, .etaMax = 3.5};
  return simulate(queue, detector, shootParticles(queue, gun, moduleKey(1, "gun"), events),
                  {.inefficiency = 0.05, .noiseHits = noiseHits}, events);
}

TEST(Simulation, AnEventIsTheSameAloneAndInABatchOnEveryBackend) {
  const Events events{0, 5, std::uint64_t{1} << 32};
  Queue scalar{Device{{.backend = "scalar"}}};
  for (const Device& device : everyDevice()) {
    Queue queue{device};
    const Sample batch = wholeChain(queue, 150, 3, events);
    EXPECT_LE(queue.statistics().copies, 10) << "three tables, event numbers twice, offsets, four counters";
    for (int event = 0; event < 3; ++event) {
      EXPECT_TRUE(bytesOfEvent(batch, event) == bytesOfEvent(wholeChain(scalar, 150, 3, {events[event]}), 0))
          << labelOf(device);
    }
    EXPECT_FALSE(bytesOfEvent(batch, 0) == bytesOfEvent(batch, 2));
  }
}

TEST(Simulation, EmptyEventsAndBatchesWork) {
  for (const Device& device : everyDevice()) {
    Queue queue{device};
    EXPECT_EQ(onHost(wholeChain(queue, 0, 0, {0, 1}).groups.offsets), (std::vector{0, 0, 0}));
    EXPECT_EQ(onHost(wholeChain(queue, 0, 1, {0, 1}).hits.offsets), (std::vector{0, 28, 56}));
    EXPECT_EQ(wholeChain(queue, 5, 1, {}).hits.events(), 0);
  }
}

TEST(TruthGroups, HoldTheFirstHitsOfParticlesThatHaveEnough) {
  Particles particles;
  particles.offsets = {0, 3, 3, 4};
  particles.status = {1, 1, 1, 1};
  HitTruth truth;
  truth.offsets = {0, 7, 8, 10};
  truth.particle = {2, 0, -1, 2, 1, 2, 0, -1, 0, 0};
  truth.order = {9, 1, 0, 4, 0, 4, 0, 0, 1, 0};
  for (const Device& device : everyDevice()) {
    Queue queue{device};
    const HitGroups pairs = groupHitsByParticle(queue, particles, truth, 2, 2);
    EXPECT_EQ(onHost(pairs.offsets), (std::vector{0, 2, 2, 3}));
    EXPECT_EQ(onHost(pairs.hitOffsets), (std::vector{0, 2, 4, 6}));
    EXPECT_EQ(onHost(pairs.hit), (std::vector{6, 1, 3, 5, 1, 0}));
    EXPECT_EQ(onHost(groupHitsByParticle(queue, particles, truth, 3).hit), (std::vector{3, 5, 0}));
  }
  truth.particle = {2, 0, -1, 2, 1, 2, 0, 0, 0, 0};  // the second event has no particles
  Queue queue{Device{{.backend = "cpu"}}};
  EXPECT_THROW(groupHitsByParticle(queue, particles, truth, 1), InputError);
}

}  // namespace
}  // namespace bt
