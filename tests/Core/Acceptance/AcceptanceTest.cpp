#include <gtest/gtest.h>

#include "../EventShapes/Events.h"
#include "Core/Acceptance/CalorimeterEntry.h"
#include "Core/Acceptance/ParticleChoice.h"
#include "Core/Base/Error.h"
#include "Core/Base/Units.h"

namespace bt::test {
namespace {

using Vector = ThreeVector<double>;

constexpr SolenoidField solenoid{.central = 3.8F, .quadraticZ = -4e-8F};
constexpr CalorimeterFace closed{
    .radius = 1300, .halfLength = 3000, .openingRadius = 300, .looperTurns = 1000};

Arrivals arrivalsOf(const Event& event, const CalorimeterFace& face) {
  Queue queue{Device{{.backend = "cpu"}}};
  const std::vector<Event> events{{}, event};
  return CalorimeterEntry{face, solenoid}.propagate(queue, batchOf(events));
}

/// The Lorentz force in midpoint steps of 0.2 mm, up to the first point beyond the face.
Row integrated(Row row) {
  constexpr double step = 0.2;
  Vector place{row.x, row.y, row.z};
  const Vector momentum{row.px, row.py, row.pz};
  Vector heading = unit(momentum);
  const double bending = (row.pdgId == 22 ? 0
                          : row.pdgId > 0 ? -1
                                          : 1) *
                         constants::bending / length(momentum);
  while (std::hypot(place.x, place.y) < closed.radius && std::abs(place.z) < closed.halfLength) {
    const Vector turn{0, 0, step * bending * solenoid.at(0.0, place.z)};
    const Vector middle = heading + 0.5 * cross(heading, turn);
    place = place + step * middle;
    heading = unit(heading + cross(middle, turn));
    row.time += step / 299.792458;
  }
  const Vector after = length(momentum) * heading;
  return {.px = after.x,
          .py = after.y,
          .pz = after.z,
          .x = place.x,
          .y = place.y,
          .z = place.z,
          .time = row.time};
}

TEST(CalorimeterEntry, AgreesWithTheLorentzForce) {
  std::mt19937_64 random{1};
  std::normal_distribution<double> gaussian;
  Event event;
  for (int i = 0; i < 150; ++i) {
    Row row = particle(gaussian(random), gaussian(random), 2 * gaussian(random));
    row.pdgId = std::array{11, -11, 22}[i % 3];
    row.x = 100 * gaussian(random);
    row.z = 100 * gaussian(random);
    event.push_back(row);
  }
  const Arrivals made = arrivalsOf(event, closed);
  Queue host{Device{{.backend = "cpu"}}};
  const detail::ParticlesIn rows = detail::readParticles(host, made.particles);
  for (int i = 0; i < std::ssize(event); ++i) {
    const Row expected = integrated(event[i]);
    const Row row = rows.get(i);
    ASSERT_EQ(row.status, std::hypot(expected.x, expected.y) > closed.openingRadius ? 1 : 0) << i;
    if (row.status == 1) {
      // Twice the reference's step, and the turn over that in the field.
      EXPECT_LT(length(Vector{row.x - expected.x, row.y - expected.y, row.z - expected.z}), 0.4) << i;
      EXPECT_LT(length(Vector{row.px - expected.px, row.py - expected.py, row.pz - expected.pz}), 5e-4) << i;
      EXPECT_NEAR(row.time, expected.time, 2e-3) << i;
    }
  }
  EXPECT_GT(made.arrived, 100);
  EXPECT_EQ(made.arrived + made.throughOpenings, std::ssize(event));
}

TEST(CalorimeterEntry, KeepsEveryRowAndAccountsForThoseThatMiss) {
  // An electron from the axis gets to 1290 mm above 0.735 GeV.
  const Arrivals made = arrivalsOf({{.pdgId = 111, .status = 2, .px = 1},
                                    {.pdgId = 22, .px = 1, .parent = 0},
                                    {.pdgId = 211, .px = 5},
                                    {.pdgId = 11, .px = 0.74},
                                    {.pdgId = 11, .px = 0.73},
                                    {.pdgId = 22, .px = 1, .pz = 3},
                                    {.pdgId = 11, .pz = 3},
                                    {.pdgId = 22},
                                    {.pdgId = 22, .px = -1, .x = 1400}},
                                   {});
  const auto status = made.particles.status.host();
  EXPECT_EQ(std::vector(status.begin(), status.end()), (std::vector{2, 1, 0, 1, 0, 0, 0, 0, 0}));
  EXPECT_EQ(made.particles.parent.host()[1], 0);
  EXPECT_EQ(made.particles.offsets.host()[1], 0);
  EXPECT_EQ((std::array{made.arrived, made.loopers, made.throughOpenings, made.madeOutside}),
            (std::array<std::int64_t, 4>{2, 1, 3, 1}));
  EXPECT_EQ(arrivalsOf({}, {}).particles.events(), 2);
  EXPECT_THROW(arrivalsOf({{.pdgId = 11, .px = std::nan("")}}, {}), InputError);
}

TEST(ParticleChoice, AppliesEachCut) {
  const Event event{{.pdgId = 310, .status = 2, .px = 2},
                    {.pdgId = 211, .px = 1, .pz = 4},
                    {.pdgId = -211, .py = 3},
                    {.pdgId = 22, .pz = 9},
                    {.pdgId = 11, .status = 4, .px = 5}};
  const auto count = [&](const ParticleCuts& cuts) {
    Queue queue{Device{{.backend = "cpu"}}};
    return ParticleChoice{cuts}.count(queue, batchOf({&event, 1})).host()[0];
  };
  EXPECT_EQ(count({}), 3);
  EXPECT_EQ(count({.pdgIds = {310, 211}}), 1);
  EXPECT_EQ(count({.pdgIds = {310, 211}, .decayed = true}), 2);
  EXPECT_EQ(count({.minPt = 1.5}), 1);
  EXPECT_EQ(count({.maxEta = 2}), 1);
  EXPECT_EQ(count({.maxEta = 2.2}), 2);
}

}  // namespace
}  // namespace bt::test
