#include "Core/Simulation/PileUp.h"

#include <map>

#include "Core/Base/Error.h"
#include "Core/Compute/FourVector.h"
#include "Sample.h"

namespace bt {
namespace {

Events firstEvents(int count) {
  Events events(count);
  std::iota(events.begin(), events.end(), 0);
  return events;
}

Particles minimumBias(int events) {
  Queue queue{Device{{.backend = "cpu"}}};
  return makeMinimumBias(queue, {}, moduleKey(1, "soft"), firstEvents(events));
}

/// One particle in each event, at the origin; its pT of 1 + n GeV tells its event.
Particles markers(int events) {
  Particles particles = shoot({.multiplicity = events, .vertexSigmaXY = 0, .vertexSigmaZ = 0});
  std::vector<int> offsets(events + 1);
  std::iota(offsets.begin(), offsets.end(), 0);
  particles.offsets = offsets;
  particles.px = std::vector<double>(offsets.begin() + 1, offsets.end());
  particles.py = std::vector(events, 0.0);
  return particles;
}

MixedEvents mix(const PileUpMixer& mixer, const Particles& signal) {
  Queue queue{Device{{.backend = "cpu"}}};
  MixedEvents mixed = mixer.mix(queue, signal, moduleKey(1, "mix"), firstEvents(signal.events()));
  checkShape(mixed.particles);
  checkShape(mixed.beamSpot);
  return mixed;
}

FourVector<double> momentumOf(const Particles& all, int row) {
  return onShell<double>({all.px.host()[row], all.py.host()[row], all.pz.host()[row]}, all.mass.host()[row]);
}

/// Each decay conserves momentum and charge, and lies along its mother's flight. Returns each species' c t.
std::map<int, std::vector<double>> checkDecays(const Particles& all) {
  std::map<int, std::vector<double>> lifetimes;
  const auto placeOf = [&](int row) {
    return ThreeVector<double>{all.x.host()[row], all.y.host()[row], all.z.host()[row]};
  };
  for (int event = 0; event < all.events(); ++event) {
    const int first = all.offsets.host()[event];
    for (int row = first; row < all.offsets.host()[event + 1]; ++row) {
      if (all.status.host()[row] != ParticleStatus::decayed) {
        continue;
      }
      EXPECT_EQ(all.endVertex.host()[row], row - first);
      EXPECT_EQ(all.parent.host()[row + 2], row - first);
      EXPECT_EQ(all.charge.host()[row + 1], -all.charge.host()[row + 2]);
      const FourVector<double> mother = momentumOf(all, row);
      const FourVector<double> missing = mother - momentumOf(all, row + 1) - momentumOf(all, row + 2);
      EXPECT_LT(std::abs(missing.e) + length(missing.p), 1e-9 * mother.e);
      const ThreeVector<double> flight = placeOf(row + 1) - placeOf(row);
      EXPECT_LT(length(unit(flight) - unit(mother.p)), 1e-6);
      lifetimes[std::abs(all.pdgId.host()[row])].push_back(length(flight) * all.mass.host()[row] /
                                                           length(mother.p));
    }
  }
  return lifetimes;
}

double meanOf(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

TEST(MinimumBias, HasTheMultiplicityAndSpectrumOfProtonCollisions) {
  constexpr int events = 2000;
  const Particles all = minimumBias(events);
  std::vector<double> counts(events);
  std::vector<double> centralPt;
  for (int event = 0; event < events; ++event) {
    for (int row = all.offsets.host()[event]; row < all.offsets.host()[event + 1]; ++row) {
      if (all.charge.host()[row] != 0 && all.parent.host()[row] < 0) {
        ++counts[event];
        const double pt = std::hypot(all.px.host()[row], all.py.host()[row]);
        if (std::abs(all.pz.host()[row]) < pt * std::sinh(2.5)) {
          centralPt.push_back(pt);
        }
      }
    }
  }
  const double width = std::sqrt(84 * (1 + 84 / 1.2));
  EXPECT_NEAR(meanOf(counts), 84, 4 * width / std::sqrt(events));
  EXPECT_NEAR(std::sqrt(std::inner_product(counts.begin(), counts.end(), counts.begin(), 0.0) / events -
                        square(meanOf(counts))),
              width, 0.12 * width);
  // Pythia 8 gives 32.3 within |eta| < 2.5, with a mean pT near 0.58 GeV.
  EXPECT_NEAR(static_cast<double>(centralPt.size()) / events, 32.3, 3);
  EXPECT_NEAR(meanOf(centralPt), 0.58, 0.04);
}

TEST(MinimumBias, StrangeParticlesDecayWithTheirLifetimes) {
  auto lifetimes = checkDecays(minimumBias(1000));
  for (const auto& [code, cTau] : {std::pair{310, 26.84}, {3122, 78.45}}) {
    ASSERT_GT(lifetimes[code].size(), 1000U);
    EXPECT_NEAR(meanOf(lifetimes[code]), cTau, 4 * cTau / std::sqrt(lifetimes[code].size()));
  }
}

TEST(PileUp, CollisionsArePoissonAndFillTheLuminousRegion) {
  constexpr int events = 1000;
  const LuminousRegion region{.x = 1, .y = -2, .z = 5, .sigmaX = 0.01, .sigmaY = 0.02, .sigmaZ = 40};
  const MixedEvents mixed = mix({{.collisions = 20, .region = region}, markers(4)}, markers(events));
  const Particles& all = mixed.particles;
  std::vector<double> counts;
  std::vector<double> drawn;
  std::vector<double> turns;
  for (int event = 0; event < events; ++event) {
    const int first = all.offsets.host()[event];
    ASSERT_EQ(all.px.host()[first], event + 1);
    counts.push_back(all.offsets.host()[event + 1] - first - 1);
    for (int row = first + 1; row < all.offsets.host()[event + 1]; ++row) {
      drawn.push_back(std::hypot(all.px.host()[row], all.py.host()[row]));
      turns.push_back(std::atan2(all.py.host()[row], all.px.host()[row]));
    }
  }
  EXPECT_EQ(mixed.collisions, all.size() - events);
  expectMoments(counts, 20, std::sqrt(20));
  expectMoments(drawn, 2.5, std::sqrt(1.25));
  expectUniform(turns, -pi<double>, pi<double>);
  expectMoments(onHost(all.x), 1, 0.01);
  expectMoments(onHost(all.y), -2, 0.02);
  expectMoments(onHost(all.z), 5, 40);
  EXPECT_EQ(onHost(mixed.beamSpot.y), std::vector(events, -2.0F));
  EXPECT_EQ(onHost(mixed.beamSpot.sigmaZ), std::vector(events, 40.0F));
}

TEST(PileUp, AFixedNumberIsExactAndHistoriesSurvive) {
  const PileUpConfig config{.collisions = 7, .poisson = false};
  for (const PileUpMixer& mixer : {PileUpMixer{config}, PileUpMixer{config, minimumBias(30)}}) {
    const MixedEvents mixed = mix(mixer, minimumBias(10));
    EXPECT_EQ(mixed.collisions, 70);
    EXPECT_GT(checkDecays(mixed.particles)[310].size(), 100U);
  }
}

TEST(PileUp, APoolKeepsFinalAndDecayedParticles) {
  Particles record = shoot({.multiplicity = 6});
  record.offsets = {0, 1, 6};
  record.status = {4, 4, 11, 2, 1, 1};
  record.parent = {-1, -1, 0, 1, 2, 1};
  record.endVertex = {-1, 0, 1, 2, -1, -1};
  const Particles kept = withoutBeamsAndPartons(record);
  checkShape(kept);
  EXPECT_EQ(onHost(kept.offsets), (std::vector{0, 0, 3}));
  EXPECT_EQ(onHost(kept.parent), (std::vector{-1, 0, -1}));
  EXPECT_EQ(onHost(kept.endVertex), (std::vector{0, -1, -1}));
  EXPECT_EQ(kept.px.host()[1], record.px.host()[4]);
}

TEST(PileUp, RefusesWhatItCannotDo) {
  EXPECT_THROW(PileUpMixer({.collisions = -1}), InputError);
  EXPECT_THROW(PileUpMixer({.collisions = 2.5, .poisson = false}), InputError);
  EXPECT_THROW(PileUpMixer({.region = {.sigmaZ = -1}}), InputError);
  EXPECT_THROW(PileUpMixer({.minimumBias = {.shape = 0}}), InputError);
  EXPECT_THROW(PileUpMixer({.collisions = 1}, Particles{}), InputError);
}

}  // namespace
}  // namespace bt
