#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <random>

#include "../Compute/Devices.h"
#include "Core/Base/Error.h"
#include "Core/Species/PdgCode.h"
#include "Sample.h"

namespace bt {
namespace {

/// Each species with modes `copies` times, at random masses and places, with momenta from 1 MeV to 10 TeV,
/// among beams, partons and empty events.
std::vector<Event> everySpecies(int copies) {
  std::mt19937_64 engine{7};
  const auto uniform = [&](double low, double high) {
    return std::uniform_real_distribution{low, high}(engine);
  };
  std::vector<Event> events(1);
  for (int copy = 0; copy < copies; ++copy) {
    for (const Species& species : shipped().all()) {
      if (species.modes.empty()) {
        continue;
      }
      const double size = std::pow(10, uniform(-3, 4));
      const double cosine = uniform(-1, 1);
      const ThreeVector<double> p = size * direction(copy == 0 ? -1 : cosine, uniform(0, 1));
      Row row = particle(species.pdgId, p.x, p.y, p.z);
      row.mass = species.minMass + uniform(0, 1) * (species.maxMass - species.minMass);
      row.x = uniform(-1, 1);
      row.time = uniform(0, 1);
      events.back().push_back(row);
      while (uniform(0, 1) < 0.2) {
        events.emplace_back();
        if (uniform(0, 1) < 0.7) {
          events.back() = {
              {.pdgId = 211, .status = ParticleStatus::beam, .pz = 5, .mass = 0.14, .endVertex = 0},
              {.pdgId = 21,
               .status = ParticleStatus::intermediate,
               .parent = 0,
               .colour = 1,
               .anticolour = 2},
              particle(22, 1)};
        }
      }
    }
  }
  return events;
}

auto bitsOf(const Row& row) {
  std::vector<std::int64_t> bits{row.pdgId,
                                 row.status,
                                 row.parent,
                                 row.endVertex,
                                 row.colour,
                                 row.anticolour,
                                 std::bit_cast<int>(row.charge)};
  for (const double value : {row.px, row.py, row.pz, row.mass, row.x, row.y, row.z, row.time}) {
    bits.push_back(std::bit_cast<std::int64_t>(value));
  }
  return bits;
}

bool sameEvent(const Event& a, const Event& b) {
  return std::ranges::equal(a, b, {}, bitsOf, bitsOf);
}

void checkVertex(const Row& parent, const Event& daughters) {
  ASSERT_FALSE(daughters.empty());
  Vector missing = momentumOf(parent);
  const Vector total = missing;
  int threeCharge = shipped().at(parent.pdgId).threeCharge;
  int threeBaryons = pdg::threeBaryonNumber(parent.pdgId);
  const Row& first = daughters.front();
  for (const Row& daughter : daughters) {
    const Species& species = shipped().at(daughter.pdgId);
    missing = missing - momentumOf(daughter);
    threeCharge -= species.threeCharge;
    threeBaryons -= pdg::threeBaryonNumber(daughter.pdgId);
    ASSERT_FALSE(pdg::isParton(daughter.pdgId));
    ASSERT_EQ(3 * daughter.charge, species.threeCharge);
    ASSERT_TRUE(daughter.mass >= species.minMass && daughter.mass <= species.maxMass) << species.name;
    ASSERT_TRUE(daughter.x == first.x && daughter.y == first.y && daughter.z == first.z &&
                daughter.time == first.time);
  }
  ASSERT_LT(std::abs(missing.e) + length(missing.p), 1e-10 * total.e);
  ASSERT_EQ(threeCharge, 0);
  ASSERT_EQ(threeBaryons, 0);
  ASSERT_GE(first.time, parent.time);
  const ThreeVector<double> flight{first.x - parent.x, first.y - parent.y, first.z - parent.z};
  const double lightPath = 299.792458 * (first.time - parent.time);
  ASSERT_LT(length(flight - (lightPath / total.e) * total.p), 1e-10 * (1 + 300 * first.time));
}

TEST(DecayRecord, EverySpeciesConservesAtEveryVertexAndEndsInStableParticles) {
  const std::vector<Event> input = everySpecies(30);
  for (const double maxCTau : {100.0, 1e9}) {
    Queue queue{Device{{.backend = "cpu"}}};
    const Sample sample = decay(queue, Decayer{{.maxCTau = maxCTau}, shipped()}, input);
    std::int64_t decays = 0;
    for (std::size_t number = 0; number < input.size(); ++number) {
      const Event& event = sample.events[number];
      const int old = static_cast<int>(input[number].size());
      std::vector<Event> daughters(event.size());
      for (int row = old; row < std::ssize(event); ++row) {
        ASSERT_TRUE(event[row].parent >= 0 && event[row].parent < row);
        daughters[event[row].parent].push_back(event[row]);
      }
      for (int row = 0; row < std::ssize(event); ++row) {
        const Species& species = shipped().at(event[row].pdgId);
        Row expected = row < old ? input[number][row] : event[row];
        if (row >= old) {
          expected.status = ParticleStatus::final;
          expected.endVertex = -1;
        }
        if (expected.status == ParticleStatus::final && !species.modes.empty() && species.cTau < maxCTau) {
          expected.status = ParticleStatus::decayed;
          expected.endVertex = row;
          ++decays;
          ASSERT_NO_FATAL_FAILURE(checkVertex(event[row], daughters[row]))
              << species.name << " " << event[row].mass;
        } else {
          ASSERT_TRUE(daughters[row].empty()) << species.name;
        }
        ASSERT_TRUE(bitsOf(event[row]) == bitsOf(expected)) << species.name;
      }
    }
    EXPECT_EQ(sample.counts.decays, decays);
    EXPECT_GT(sample.counts.partonic, 500);
    EXPECT_EQ(sample.counts.undecayed, 0);
    EXPECT_EQ(sample.counts.unknown, 0);
  }
}

TEST(DecayRecord, BitsDependOnNeitherBackendNorBatchSize) {
  const std::vector<Event> input = everySpecies(3);
  constexpr std::uint64_t firstNumber = (1ULL << 32) - 100;
  const Decayer decayer{{}, shipped()};
  std::vector<Event> reference;
  for (const Device& device : everyDevice()) {
    for (const std::size_t batchSize : {input.size(), std::size_t{37}, std::size_t{1}}) {
      if (batchSize == 1 && !device.isHost()) {
        continue;
      }
      std::vector<Event> events;
      for (std::size_t first = 0; first < input.size(); first += batchSize) {
        Queue queue{device};
        const auto batch = std::span{input}.subspan(first, std::min(batchSize, input.size() - first));
        std::ranges::move(decay(queue, decayer, batch, firstNumber + first).events,
                          std::back_inserter(events));
      }
      if (reference.empty()) {
        reference = events;
      }
      EXPECT_TRUE(std::ranges::equal(events, reference, sameEvent)) << labelOf(device) << " " << batchSize;
    }
  }
}

TEST(DecayRecord, BothHalvesOfTheEventNumberAndTheRowChangeTheDecay) {
  const Decayer decayer{{}, shipped()};
  Queue queue{Device{{.backend = "cpu"}}};
  const std::vector<Event> twins{{particle(111), particle(111)}};
  const Event first = decay(queue, decayer, twins, 0).events[0];
  EXPECT_NE(first[2].px, first[4].px);
  EXPECT_NE(first[2].px, decay(queue, decayer, twins, 1).events[0][2].px);
  EXPECT_NE(first[2].px, decay(queue, decayer, twins, 1ULL << 32).events[0][2].px);
}

TEST(DecayRecord, TheSurvivorsOfAFilterDecayAsTheyWouldAlone) {
  const Decayer decayer{{}, shipped()};
  Queue queue{Device{{.backend = "cpu"}}};
  const std::vector<std::uint64_t> numbers{7, 9, (1ULL << 40) + 10, 2};
  const std::vector<Event> events(numbers.size(), {particle(521, 3)});
  const Particles input = decay(queue, Decayer{{.maxCTau = 0}, shipped()}, events).counts.particles;
  const Particles output = decayer.decay(queue, input, moduleKey(1, "decays"), numbers).particles;
  for (std::size_t event = 0; event < numbers.size(); ++event) {
    const Event alone = decay(queue, decayer, {events.data(), 1}, numbers[event]).events[0];
    const int end = output.offsets.host()[event + 1];
    ASSERT_EQ(end - output.offsets.host()[event], alone.size());
    EXPECT_EQ(output.px.host()[end - 1], alone.back().px);
  }
}

TEST(DecayRecord, ADaughterWithoutAnOpenModeStaysFinal) {
  // The K0S of a K0 has its parent's mass, which is here too low for two pions.
  Row kaon = particle(311, 1);
  kaon.mass = 0.1;
  const Sample sample = decayCopies(forcing(310, {211, -211}), kaon, 40);
  EXPECT_GT(sample.counts.undecayed, 0);
  for (const Event& event : sample.events) {
    ASSERT_EQ(event.size(), 2);
    EXPECT_EQ(event[0].endVertex, 0);
    EXPECT_EQ(event[1].status, ParticleStatus::final);
    EXPECT_EQ(event[1].endVertex, -1);
  }
}

TEST(DecayRecord, OnlyCountersReturnFromADevice) {
  const Decayer decayer{{}, shipped()};
  const Device device{{.backend = "emulated"}};
  const auto run = [&](int count) {
    // Uploads the input, and the tables the first time, outside the queue that is measured.
    Queue setUp{device};
    const Sample made =
        decay(setUp, Decayer{{.maxCTau = 0}, shipped()}, std::vector<Event>(count, {particle(523, 9)}));
    std::vector<std::uint64_t> numbers(count);
    std::ranges::generate(numbers, [next = 0]() mutable { return next++; });
    Queue queue{device};
    EXPECT_GT(decayer.decay(queue, made.counts.particles, moduleKey(1, "decays"), numbers).partonic, 0);
    return queue.statistics();
  };
  run(20);
  constexpr int count = 2000;
  const QueueStatistics statistics = run(count);
  EXPECT_LT(statistics.copies, 200);
  EXPECT_LT(statistics.copiedBytes, 16 * count + 4000);
  EXPECT_TRUE(statistics.hostFallbacks.empty());
}

TEST(DecayRecord, EmptyAndStableEventsPassThrough) {
  const Decayer decayer{{}, shipped()};
  for (const Device& device : everyDevice()) {
    for (const std::vector<Event>& input :
         {std::vector<Event>{}, std::vector<Event>(3), std::vector<Event>(9, {particle(211, 1)})}) {
      Queue queue{device};
      EXPECT_TRUE(std::ranges::equal(decay(queue, decayer, input).events, input, sameEvent))
          << labelOf(device);
    }
  }
}

TEST(DecayRecord, UnknownSpeciesAndImpossibleMassesStayFinalAndAreCounted) {
  Event event{{.pdgId = 0}, {.pdgId = 1000022, .mass = 100}, {.pdgId = std::numeric_limits<int>::min()}};
  using Limits = std::numeric_limits<double>;
  for (const double mass : {0.0, -1.0, Limits::quiet_NaN(), Limits::infinity()}) {
    for (const int code : {111, 311, 511}) {
      event.push_back(particle(code, 1));
      event.back().mass = mass;
    }
  }
  event.push_back(particle(310));
  event.back().mass = 0.001;
  const Decayer decayer{{}, forcing(310, {211, -211})};
  for (const Device& device : everyDevice()) {
    Queue queue{device};
    const Sample sample = decay(queue, decayer, std::vector<Event>{event});
    EXPECT_TRUE(sameEvent(sample.events[0], event)) << labelOf(device);
    EXPECT_EQ(sample.counts.unknown, 3);
    EXPECT_EQ(sample.counts.undecayed, 13);
  }
}

TEST(DecayRecord, ParentsFarFromTheirLineStillConserve) {
  for (const int code : {113, 223, 15, 421, 521}) {
    for (const double mass : {1.1, 40.0}) {
      Row parent = particle(code, 3);
      parent.mass = mass;
      const Sample sample = decayCopies(shipped(), parent, 200);
      for (const Event& event : sample.events) {
        Vector missing = momentumOf(parent);
        for (const Row& row : event) {
          missing = row.status == ParticleStatus::final ? missing - momentumOf(row) : missing;
        }
        ASSERT_LT(std::abs(missing.e) + length(missing.p), 1e-9) << code << " " << mass;
      }
    }
  }
}

TEST(DecayRecord, AParentJustAboveThresholdLeavesItsProductsNearlyAtRest) {
  for (const int pions : {2, 3, 4, 6}) {
    Row parent = particle(441);
    parent.mass = pions * shipped().at(111).mass * (1 + 2e-6);
    const Event event =
        decayCopies(forcing(441, std::vector(pions, 111)), parent, 1, {.stable = {111}}).events[0];
    ASSERT_EQ(event.size(), pions + 1);
    for (const Row& row : event) {
      EXPECT_LT(length(momentumOf(row).p), 1e-3);
    }
  }
}

TEST(DecayRecord, PartonsThatNeverGiveHadronsYieldToAnotherModeOrGiveUp) {
  // The constituents fit into a chi_c0, but no hadron pair does: two charmed mesons are too heavy.
  std::vector<Species> all{shipped().all().begin(), shipped().all().end()};
  std::vector<DecayMode>& modes = all[shipped().indexOf(10441)].modes;
  modes = {{1, {22, 4, -4}}};
  const Sample hopeless = decayCopies(ParticleTable{all}, particle(10441), 20);
  EXPECT_EQ(hopeless.counts.undecayed, 20);
  EXPECT_EQ(hopeless.counts.particles.size(), 20);
  EXPECT_EQ(hopeless.events[0][0].status, ParticleStatus::final);

  modes = {{0.2, {22, 4, -4}}, {0.8, {22, 22}}};
  const Sample rescued = decayCopies(ParticleTable{all}, particle(10441), 200);
  EXPECT_EQ(rescued.counts.decays, 200);
  EXPECT_EQ(rescued.counts.particles.size(), 600);
  EXPECT_GT(rescued.counts.abandoned, 0);

  all[shipped().indexOf(331)].modes = {{1, {21, 21}}};
  EXPECT_THROW(Decayer({}, ParticleTable{all}), InputError);
}

}  // namespace
}  // namespace bt
