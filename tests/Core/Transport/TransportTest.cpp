#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "Core/Base/Error.h"
#include "Core/Base/Units.h"
#include "Core/Data/ParticleSpans.h"
#include "Core/EmPhysics/EmTables.h"
#include "Core/EmPhysics/PhotonInteractions.h"
#include "Core/Material/StandardMaterials.h"
#include "Core/SelfCheck/Comparison.h"
#include "Core/Transport/Transport.h"
#include "tests/Core/Support/ThreadPerTask.h"

namespace bt {
namespace {

using geo::Vector;
using testing::HasSubstr;

constexpr double mass = constants::electronMass;

/// Builds a description volume by volume. The first is the world.
struct Builder : geo::Description {
  int add(const std::string& name, const geo::Shape& shape, const std::string& material, int mother = 0,
          const Vector& origin = {0, 0, 0}, int copyNumber = 0) {
    const auto index = static_cast<int>(volumes.size());
    solids.push_back({name, shape});
    materials.push_back(findStandardMaterial(material).value());
    volumes.push_back({.name = name, .solid = index, .material = index});
    if (index > 0) {
      volumes[mother].daughters.push_back({name, index, copyNumber, {{}, origin}});
    }
    return index;
  }
};

Builder emptyWorld(const std::string& material = "G4_Galactic", double half = 1000) {
  Builder builder;
  builder.add("world", geo::Box{{half, half, half}}, material);
  return builder;
}

/// Ten layers of 3 mm lead and 7 mm argon from x = 0, in a volume that is the region `calo`.
Builder sandwich(const std::string& around = "G4_Galactic") {
  Builder builder = emptyWorld(around, 200);
  const int calo = builder.add("calo", geo::Box{{50, 60, 60}}, "G4_lAr", 0, {50, 0, 0});
  builder.regions.push_back({"calo"});
  builder.volumes[calo].region = 0;
  const int lead = builder.add("lead", geo::Box{{1.5, 60, 60}}, "G4_Pb", calo, {-48.5, 0, 0});
  const int argon = builder.add("argon", geo::Box{{3.5, 60, 60}}, "G4_lAr", calo, {-43.5, 0, 0});
  builder.volumes[argon].sensitiveDetector = "gap";
  for (int layer = 1; layer < 10; ++layer) {
    builder.volumes[calo].daughters.push_back({"lead", lead, layer, {{}, {10.0 * layer - 48.5, 0, 0}}});
    builder.volumes[calo].daughters.push_back({"argon", argon, layer, {{}, {10.0 * layer - 43.5, 0, 0}}});
  }
  return builder;
}

struct Shot {
  int pdgId = 11;
  double energy = 0.2;
  Vector position{-20, 0, 0}, direction{1, 0, 0};
  double time = 0;
  int status = ParticleStatus::final;
};

struct Firing {
  int events = 1;
  std::uint64_t firstEvent = 0;
  DeviceOptions device{.backend = "cpu"};
  const Executor* executor = nullptr;
  std::vector<double> weights{};
};

/// Every event has the same shots.
Showers fire(const Transport& transport, const std::vector<Shot>& shots, const Firing& run = {}) {
  Queue host{Device{{.backend = "scalar"}}};
  Particles particles;
  const auto each = static_cast<int>(shots.size());
  const detail::ParticlesOut rows = detail::resetParticles(host, particles, run.events * each);
  for (int row = 0; row < run.events * each; ++row) {
    const Shot& shot = shots[row % each];
    const Vector p =
        std::sqrt(shot.energy * (shot.energy + (shot.pdgId == 22 ? 0 : 2 * mass))) * unit(shot.direction);
    rows.set(row, {shot.pdgId, shot.status, 0, p.x, p.y, p.z, 0, shot.position.x, shot.position.y,
                   shot.position.z, shot.time});
  }
  std::vector<int> offsets{0};
  std::vector<std::uint64_t> numbers;
  for (int event = 0; event < run.events; ++event) {
    offsets.push_back(offsets.back() + each);
    numbers.push_back(run.firstEvent + event);
  }
  particles.offsets = offsets;
  const Executor alone;
  Queue queue{Device{run.device}, run.executor != nullptr ? *run.executor : alone};
  Showers made = transport.run(queue, particles, moduleKey(7, "transport"), numbers, run.weights);
  queue.finish();
  return made;
}

template <class T>
double total(const Column<T>& column) {
  return std::accumulate(column.host().begin(), column.host().end(), 0.0);
}

StageOutput columnsOf(Showers made) {
  return outputOf(std::move(made.hits), std::move(made.escapes), std::move(made.sums));
}

void expectBalance(const Showers& made) {
  const EnergySums& sums = made.sums;
  for (int event = 0; event < sums.events(); ++event) {
    const double injected = sums.injected.host()[event];
    EXPECT_NEAR(sums.deposited.host()[event] + sums.escaped.host()[event], injected, 1e-9 * injected);
  }
  const auto positrons = static_cast<double>(std::ranges::count(made.escapes.pdgId.host(), -11));
  EXPECT_NEAR(total(made.escapes.energy) + 2 * mass * positrons, total(sums.escaped),
              1e-6 * total(sums.injected));
}

template <class Call>
std::string errorOf(const Call& call) {
  try {
    call();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

TEST(Transport, EveryKindOfPrimaryBalancesAtEveryEnergy) {
  const geo::Geometry geometry{sandwich()};
  const Transport transport{geometry, {}, {}};
  for (const int pdgId : {11, -11, 22}) {
    for (const double energy : {3e-7, 1e-6, 1e-4, 1.1e-3, 0.05, 3.0, 1000.0}) {
      SCOPED_TRACE(concat(pdgId, " of ", energy, " GeV"));
      const Showers made = fire(transport, {{pdgId, energy, {1, 0, 0}}}, {.events = energy > 1 ? 1 : 20});
      const double expected = energy + (pdgId == -11 ? 2 * mass : 0);
      EXPECT_NEAR(made.sums.injected.host()[0], expected, 2e-7 * expected);
      expectBalance(made);
    }
  }
}

TEST(Transport, HitsLayersMaterialsAndProfilesTellTheSameEnergy) {
  const geo::Geometry geometry{sandwich()};
  const Transport transport{geometry, {}, {.profile = {12, 10, 10, 2}}};
  const Showers made = fire(transport, {{}}, {.events = 10});
  const EnergySums& sums = made.sums;
  ASSERT_THAT(sums.materialNames, testing::UnorderedElementsAre("G4_Galactic", "G4_lAr", "G4_Pb"));
  ASSERT_THAT(sums.groupNames, testing::ElementsAre("gap"));
  EXPECT_EQ(transport.layerCount(0), 10);
  const auto argon = std::ranges::find(sums.materialNames, "G4_lAr") - sums.materialNames.begin();
  double visible = 0;
  for (int event = 0; event < 10; ++event) {
    visible += sums.materialEnergy.host()[3 * event + argon];
    EXPECT_EQ(sums.depthEnergy.host()[12 * event], 0) << "the first bin lies before the calorimeter";
  }
  EXPECT_GT(visible, 0.1 * total(sums.deposited));
  EXPECT_NEAR(total(made.hits.energy), visible, 1e-6);
  EXPECT_NEAR(total(sums.layerEnergy), total(made.hits.energy), 1e-12);
  EXPECT_NEAR(total(sums.depthEnergy), total(sums.deposited), 1e-12);
  EXPECT_NEAR(total(sums.radiusEnergy), total(sums.deposited), 1e-12);
  EXPECT_EQ(sums.layerNumber.size(), made.hits.size());
  EXPECT_THAT(sums.layerNumber.host(), testing::ElementsAreArray(made.hits.layer.host()));
}

TEST(Transport, AHitLiesInItsCellAndBinAndNamesItsPrimary) {
  const geo::Geometry geometry{sandwich()};
  const Transport transport{geometry, {}, {.grids = {{"gap", {0, 5, 8}}}}};
  const std::vector<Shot> shots{{.pdgId = 211},
                                {22, 0.8, {-20, 30, 0}, {1, 0, 0}, 5},
                                {.status = ParticleStatus::decayed},
                                {-11, 0.8, {-20, -30, 0}, {1, 0, 0}, -5}};
  const CaloHits hits = fire(transport, shots, {.events = 2, .weights = {0.5, -2}}).hits;
  ASSERT_GT(hits.size(), 200);
  std::vector<std::tuple<bool, std::int64_t, int, int, int>> keys;
  double lever[4] = {};
  for (int row = 0; row < hits.size(); ++row) {
    const bool second = row >= hits.offsets.host()[1];
    const int layer = hits.layer.host()[row];
    const int primary = hits.primary.host()[row];
    ASSERT_THAT(primary, testing::AnyOf(1, 3));
    EXPECT_EQ(geometry.pathOf(hits.cell.host()[row]), concat("world/calo#0/argon#", layer));
    EXPECT_NEAR(hits.x.host()[row], 10 * layer + 6.5, 3.501);
    EXPECT_NEAR(hits.y.host()[row], 5 * hits.binV.host()[row] + 2.5, 2.501);
    EXPECT_NEAR(hits.z.host()[row], 8 * hits.binW.host()[row] + 4, 4.001);
    EXPECT_EQ(hits.binU.host()[row], 0);
    EXPECT_EQ(hits.weight.host()[row], second ? -2 : 0.5);
    const double flight = hits.time.host()[row] - shots[primary].time;
    EXPECT_GT(flight, (20 + 10 * layer + 2.99) / constants::lightSpeed);
    EXPECT_LT(flight, 3);
    lever[primary] += hits.energy.host()[row] * hits.y.host()[row];
    keys.emplace_back(second, hits.cell.host()[row], hits.binV.host()[row], hits.binW.host()[row], primary);
  }
  EXPECT_EQ(std::ranges::adjacent_find(keys, std::greater_equal{}), keys.end())
      << "sorted, and each key once";
  EXPECT_GT(lever[1], 0);
  EXPECT_LT(lever[3], 0);
}

TEST(Transport, ResultsDependOnNeitherSlotsNorBackendNorThreads) {
  const geo::Geometry geometry{sandwich()};
  const auto with = [&](int slots) {
    return Transport{geometry, {{0.5, 0, 2}}, {.slots = slots, .grids = {{"gap", {0, 5, 5}}}}};
  };
  const std::vector<Shot> shots{{}, {22, 0.1}};
  const StageOutput expected = columnsOf(fire(with(0), shots, {.events = 3}));
  for (const int slots : {1, 7, 10'000'000}) {
    for (const DeviceOptions& device :
         {DeviceOptions{.backend = "cpu"}, DeviceOptions{.backend = "scalar"}}) {
      EXPECT_EQ(columnsOf(fire(with(slots), shots, {.events = 3, .device = device})).differenceFrom(expected),
                "")
          << slots << " slots on " << device.backend;
    }
  }
  for (const DeviceOptions& device : devicesPresent(0)) {
    EXPECT_EQ(columnsOf(fire(with(64), shots, {.events = 3, .device = device})).differenceFrom(expected), "")
        << device.backend;
  }

  // Enough tracks at once that the pool grows, and launches spread over threads.
  const std::vector<Shot> many(3000, {22, 0.003, {1, 0, 0}});
  const ThreadPerTask threads;
  EXPECT_EQ(columnsOf(fire(with(100'000), many, {.events = 4, .executor = &threads}))
                .differenceFrom(columnsOf(fire(with(1000), many, {.events = 4}))),
            "");
}

TEST(Transport, AnEventIsTheSameAloneAndOthersDiffer) {
  const geo::Geometry geometry{sandwich()};
  const Transport transport{geometry, {}, {}};
  const std::uint64_t first = std::uint64_t{1} << 40U;
  const Showers batch = fire(transport, {{}}, {.events = 5, .firstEvent = first});
  const Showers alone = fire(transport, {{}}, {.firstEvent = first + 3});
  const auto offsets = batch.hits.offsets.host();
  EXPECT_THAT(alone.hits.energy.host(), testing::ElementsAreArray(batch.hits.energy.host().subspan(
                                            offsets[3], offsets[4] - offsets[3])));
  EXPECT_EQ(std::set<double>(batch.sums.escaped.host().begin(), batch.sums.escaped.host().end()).size(), 5U);
}

TEST(Transport, EventsWithoutPrimariesAreEmpty) {
  const geo::Geometry geometry{sandwich()};
  const Transport transport{geometry, {}, {}};
  for (const int events : {0, 3}) {
    for (const std::vector<Shot>& shots : {std::vector<Shot>{}, {{.pdgId = 13}, {22, 0}}}) {
      const Showers made = fire(transport, shots, {.events = events, .device = {.backend = "emulated"}});
      checkShape(made.hits);
      checkShape(made.escapes);
      checkShape(made.sums);
      EXPECT_EQ(made.sums.events(), events);
      EXPECT_EQ(made.hits.size() + made.escapes.size() + total(made.sums.deposited), 0);
    }
  }
}

/// Two tubes of lead around a bore, in a volume that is the region `calo`.
Builder barrel(double bore) {
  Builder builder = emptyWorld();
  const int calo = builder.add("calo", geo::Tube{bore, 40, 50}, "G4_lAr");
  builder.regions.push_back({"calo"});
  builder.volumes[calo].region = 0;
  builder.add("inner", geo::Tube{bore, 15, 50}, "G4_Pb", calo);
  builder.volumes[builder.add("outer", geo::Tube{16, 40, 50}, "G4_Pb", calo)].sensitiveDetector = "gap";
  return builder;
}

TEST(Cells, ResultsAreTheSameWhetherTracksShareThemOrKeepTheirOwn) {
  // No particle reaches the slices, but 20,000 are too many for the table of cells and its guides.
  const auto showers = [](Builder builder, int slices, const char* backend) {
    const int block = builder.add("block", geo::Box{{5, 5, 10}}, "G4_lAr", 0, {-150, 0, 0});
    const int slice = builder.add("slice", geo::Box{{5, 5, 10.0 / slices}}, "G4_lAr", block);
    builder.volumes[block].daughters.clear();
    builder.volumes[block].replica = geo::Replica{slice, geo::Axis::z, slices, 20.0 / slices};
    builder.volumes[block].region = 0;
    const geo::Geometry geometry{builder, {"calo"}};
    EXPECT_GT(geometry.cellCount(), slices);
    const Transport transport{geometry, {{0, 1, 2}}, {.grids = {{"gap", {0, 5, 5}}}}};
    return columnsOf(fire(transport, {{11, 0.3, {6, 0, 0}}}, {.events = 8, .device = {.backend = backend}}));
  };
  for (const Builder& builder : {sandwich(), barrel(2)}) {
    const StageOutput shared = showers(builder, 2, "cpu");
    EXPECT_EQ(showers(builder, 20'000, "cpu").differenceFrom(shared), "");
    EXPECT_EQ(showers(builder, 20'000, "emulated").differenceFrom(shared), "");
  }
}

TEST(Cells, PlainOnesGiveTheShowersThatTheNavigatorGives) {
  // Half a turn leaves a box as it was, but no longer plain.
  Builder turned = sandwich();
  for (geo::Placement& plate : turned.volumes[1].daughters) {
    plate.transform.rotation = {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
  }
  for (const double tesla : {0.0, 4.0}) {
    const auto showers = [&](const Builder& builder) {
      return fire(Transport{geo::Geometry{builder}, {{0, 0, tesla}}, {}}, {{11, 0.2, {1, 0, 0}}},
                  {.events = 600});
    };
    const Showers plain = showers(sandwich());
    const Showers navigated = showers(turned);
    // Either sum varies by 30% from event to event, and less between two that start with the same numbers.
    EXPECT_NEAR(total(plain.hits.energy) / total(navigated.hits.energy), 1, 0.04);
    EXPECT_NEAR(total(plain.sums.leptonSteps) / total(navigated.sums.leptonSteps), 1, 0.04);
  }
}

TEST(Cells, NoStepJumpsOverTheBoreOfATube) {
  constexpr double bore = 0.02;
  const geo::Geometry geometry{barrel(bore), {"calo"}};
  const Transport transport{geometry, {}, {}};
  for (const int pdgId : {11, 22}) {
    const Escapes left = fire(transport, {{pdgId, 0.2, {-2 * bore, 0, 0}}}, {.events = 100}).escapes;
    const auto atBore = [&](double x) { return std::abs(x + bore) < 1e-4; };
    EXPECT_GE(std::ranges::count_if(left.x.host(), atBore), 95) << pdgId;
  }
}

TEST(Cells, AGuideNamesNoneThatALaterOneOverlaps) {
  // The tungsten covers 2 mm of the lead. It is turned, and so has no bins of its own.
  Builder builder = emptyWorld();
  builder.add("lead", geo::Box{{5, 50, 50}}, "G4_Pb", 0, {23, 0, 0});
  builder.add("gas", geo::Box{{5, 50, 50}}, "G4_Galactic", 0, {5, 0, 0});
  builder.volumes[builder.add("tungsten", geo::Box{{5, 50, 50}}, "G4_W", 0, {15, 0, 0})].sensitiveDetector =
      "s";
  builder.volumes[0].daughters.back().transform.rotation = {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
  const geo::Geometry geometry{builder};
  // They start in the overlap, and are absorbed within some 10 um.
  const Showers made = fire(Transport{geometry, {}, {}}, std::vector<Shot>(200, {22, 2e-5, {19, 0, 0}}));
  EXPECT_NEAR(total(made.hits.energy), 200 * 2e-5, 1e-9);
}

TEST(Cells, GridsFollowTheAxesOfTheirVolume) {
  for (const double angle : {0.0, 0.7}) {
    Builder builder = emptyWorld();
    builder.add("crystal", geo::Tube{0, 60, 60}, "G4_PbWO4", 0, {10, 0, 0});
    const geo::Rotation rotation = geo::rotationAbout(1, angle);
    builder.volumes[0].daughters[0].transform.rotation = rotation;
    const geo::Geometry geometry{builder};
    const Transport transport{geometry, {}, {.grids = {{"crystal", {5, 0.1, 4}, true}}}};
    const CaloHits hits = fire(transport, {{11, 1, {-20, 1, 0}}}).hits;
    ASSERT_GT(hits.size(), 100);
    for (int row = 0; row < hits.size(); ++row) {
      const Vector local = rotation.undo({hits.x.host()[row] - 10.0, hits.y.host()[row], hits.z.host()[row]});
      // The mean of points on an arc lies a little inside it.
      EXPECT_NEAR(std::hypot(local.x, local.y), 5 * hits.binU.host()[row] + 2.5, 2.6);
      EXPECT_NEAR(std::atan2(local.y, local.x), 0.1 * hits.binV.host()[row] + 0.05, 0.0501);
      EXPECT_NEAR(local.z, 4 * hits.binW.host()[row] + 2, 2.001);
    }
  }
}

TEST(Photons, AreAttenuatedExponentiallyWithAndWithoutWoodcockTracking) {
  constexpr float energy = 2e-3F;
  constexpr int count = 40'000;
  const auto rate = [](const char* name) {
    const Material material = findStandardMaterial(name).value();
    const em::EmTables tables{{{material, em::thresholdsFor(material, {})}}};
    return em::photonRates(tables.hostView(), em::Photon<float>{energy, 0}).total();
  };
  const double expected = count * std::exp(-30 * rate("G4_Pb") - 70 * rate("G4_lAr"));
  const geo::Geometry geometry{sandwich()};
  std::vector<double> steps;
  for (const bool woodcock : {true, false}) {
    const Showers made =
        fire(Transport{geometry, {}, {.woodcock = woodcock}}, std::vector<Shot>(count, {22, energy}));
    int untouched = 0;
    for (int row = 0; row < made.escapes.size(); ++row) {
      if (made.escapes.directionY.host()[row] == 0) {
        ++untouched;
        ASSERT_NEAR(made.escapes.x.host()[row], 200, 1e-4);
        ASSERT_NEAR(made.escapes.time.host()[row], 220 / constants::lightSpeed, 1e-6);
      }
    }
    EXPECT_NEAR(untouched, expected, 4 * std::sqrt(expected));
    steps.push_back(total(made.sums.photonSteps));
  }
  EXPECT_LT(steps[0], 0.9 * steps[1]);
}

TEST(Photons, CrossALargeVacuumBesideADenseSpeckInFewSteps) {
  Builder builder = emptyWorld("G4_Galactic", 1e6);
  builder.add("speck", geo::Box{{1, 1, 1}}, "G4_W", 0, {0, 50, 0});
  const geo::Geometry geometry{builder};
  const Showers made = fire(Transport{geometry, {}, {}}, {{22, 1e-5}});
  EXPECT_EQ(made.escapes.size(), 1);
  EXPECT_LE(total(made.sums.photonSteps), 3);
}

TEST(Field, LeptonsLeaveAVacuumWhereTheirHelixDoes) {
  const geo::Geometry geometry{emptyWorld()};
  const RzGrid<FieldCell> map{-1000, 1000, 1500, 1, 2, {{2, 0}, {2, 0}}};
  for (const MagneticField& field : {MagneticField{{0, 0, 2}}, {.solenoid = {2}}, {.map = map}}) {
    const Transport transport{geometry, field, {}};
    for (const double energy : {0.002, 0.05, 0.3}) {
      for (const int pdgId : {11, -11}) {
        const Escapes left = fire(transport, {{pdgId, energy, {0, 0, 0}, {0.6, 0, 0.8}}}).escapes;
        const double momentum = std::sqrt(energy * (energy + 2 * mass));
        const double radius = 0.6 * momentum / (constants::bending * 2);
        const double angle = 1000 / 0.8 * 0.6 / radius;
        // Flying along x in a field along z, an electron turns towards y.
        const double sense = pdgId == 11 ? 1 : -1;
        ASSERT_EQ(left.size(), 1);
        EXPECT_NEAR(left.x.host()[0], radius * std::sin(angle), 0.02);
        EXPECT_NEAR(left.y.host()[0], sense * radius * (1 - std::cos(angle)), 0.02);
        EXPECT_NEAR(left.z.host()[0], 1000, 1e-4);
        EXPECT_NEAR(left.directionY.host()[0], sense * 0.6 * std::sin(angle), 1e-3);
        EXPECT_NEAR(left.time.host()[0], 1250 * (energy + mass) / momentum / constants::lightSpeed, 1e-4);
      }
    }
  }
}

TEST(Field, InAVaryingSolenoidTheCanonicalAngularMomentumIsKept) {
  // Bz = 2 + z / 1000 has Br = -r / 2000, and then r p_phi + q Bz r^2 / 2 is constant (Busch's theorem).
  RzGrid<FieldCell> map{-1100, 1100, 1500, 22, 300};
  for (int index = 0; index < 22 * 300; ++index) {
    const int row = index / 300;
    map.cells.push_back(
        {0.95F + 0.1F * static_cast<float>(row), -(static_cast<float>(index % 300) + 0.5F) / 400});
  }
  const geo::Geometry geometry{emptyWorld()};
  const Escapes left =
      fire(Transport{geometry, {.map = map}, {}}, {{-11, 0.1, {200, 0, 0}, {0, 0.6, 0.8}}}).escapes;
  ASSERT_EQ(left.size(), 1);
  const double momentum = std::sqrt(0.1 * (0.1 + 2 * mass));
  const double x = left.x.host()[0];
  const double y = left.y.host()[0];
  const double before = 200 * 0.6 * momentum + constants::bending * 2 * 200 * 200 / 2;
  const double after = momentum * (x * left.directionY.host()[0] - y * left.directionX.host()[0]) +
                       constants::bending * (2 + left.z.host()[0] / 1000) * (x * x + y * y) / 2;
  EXPECT_NEAR(after, before, 2e-3 * before);
}

TEST(Field, AnElectronThatGrazesAThinSensorIsSeen) {
  // The circle reaches 0.05 mm into the sensor.
  const double radius = std::sqrt(0.003 * (0.003 + 2 * mass)) / (constants::bending * 5);
  Builder builder = emptyWorld();
  builder.volumes[builder.add("sensor", geo::Box{{0.15, 50, 50}}, "G4_Si", 0, {radius + 0.1, 0, 0})]
      .sensitiveDetector = "s";
  const geo::Geometry geometry{builder};
  const CaloHits hits = fire(Transport{geometry, {{0, 0, 5}}, {}}, {{11, 0.003, {0, 0, 0}}}).hits;
  ASSERT_EQ(hits.size(), 1);
  EXPECT_LT(hits.time.host()[0], 2 * radius / constants::lightSpeed) << "on its first turn";
}

TEST(Loopers, EndInBoundedStepsWithTheirEnergyBooked) {
  // They circle in the open, and through the face of a second vacuum.
  Builder builder = emptyWorld();
  builder.add("half", geo::Box{{100, 500, 500}}, "G4_Galactic", 0, {100, 0, 0});
  const geo::Geometry geometry{builder};
  const Transport transport{geometry, {{0, 0, 4}}, {}};
  for (const double energy : {2e-6, 1e-4, 0.01, 0.1}) {
    for (const double x : {-500.0, 0.0}) {
      const Showers made = fire(transport, {{-11, energy, {x, 0, 0}}});
      EXPECT_EQ(total(made.sums.loopers), 1) << energy;
      EXPECT_NEAR(total(made.sums.abandoned), energy + 2 * mass, 1e-6 * (energy + mass));
      EXPECT_LT(total(made.sums.leptonSteps), 5000);
      expectBalance(made);
    }
  }
}

TEST(Loopers, OneThatLosesEnergyInAGasIsFollowedToItsEnd) {
  const geo::Geometry geometry{emptyWorld("G4_AIR", 1e4)};
  const Showers made = fire(Transport{geometry, {{0, 0, 1}}, {}}, {{11, 5e-4}}, {.events = 20});
  EXPECT_EQ(total(made.sums.loopers), 0);
  expectBalance(made);
}

TEST(StuckTracks, EndAtTheirLastStepAndAreCounted) {
  const geo::Geometry geometry{sandwich()};
  const Showers made = fire(Transport{geometry, {}, {.maxSteps = 4}}, {{11, 0.2, {1, 0, 0}}}, {.events = 5});
  EXPECT_GE(total(made.sums.stuck), 5);
  EXPECT_GT(total(made.sums.abandoned), 0);
  expectBalance(made);
}

TEST(Overlaps, RandomPilesOfSolidsNeverHangOrLoseEnergy) {
  std::mt19937 random{5};
  const auto flat = [&](double low, double high) {
    return std::uniform_real_distribution{low, high}(random);
  };
  for (int pile = 0; pile < 8; ++pile) {
    Builder builder = emptyWorld("G4_AIR", 60);
    for (int index = 1; index <= 12; ++index) {
      const double size = flat(5, 30);
      const geo::Shape shapes[] = {geo::Box{{size, 20, 10}}, geo::Tube{size / 2, size, 15, {0, 4}},
                                   geo::Sphere{0, size}};
      const int mother = static_cast<int>(flat(0, index)) / 2;
      builder.add("part", shapes[index % 3],
                  index % 4 == 0   ? "G4_Galactic"
                  : index % 2 == 0 ? "G4_W"
                                   : "G4_Si",
                  mother, {std::round(flat(-20, 20)), flat(-20, 20), 0});
      builder.volumes[mother].daughters.back().transform.rotation =
          geo::rotationAbout(index % 3, flat(0, index % 2 * 3));
    }
    const geo::Geometry geometry{builder};
    const Transport transport{geometry, {{0, pile % 2 * 3.0, 0}}, {.woodcock = pile % 4 < 2}};
    const Showers made = fire(transport, {{11, 0.1, {-59, 0, 0}}, {22, 0.05, {0, 0, 10}}}, {.events = 8});
    expectBalance(made);
    EXPECT_EQ(total(made.sums.stuck), 0);
  }
}

TEST(Regions, PrimariesFlyInUntouchedAndParticlesEndWhereTheyLeave) {
  const geo::Geometry geometry{sandwich("G4_W"), {"calo"}};
  const Showers made =
      fire(Transport{geometry, {}, {}}, {{11, 0.2, {-150, 0, 0}}, {22, 0.2, {-150, 100, 0}}}, {.events = 10});
  expectBalance(made);
  EXPECT_THAT(made.sums.materialNames, testing::UnorderedElementsAre("G4_lAr", "G4_Pb"));
  EXPECT_GT(total(made.sums.deposited), 0.4 * 2);
  const Escapes& left = made.escapes;
  for (int row = 0; row < left.size(); ++row) {
    const double beyond = std::max({std::abs(left.x.host()[row] - 50) - 50, std::abs(left.y.host()[row]) - 60,
                                    std::abs(left.z.host()[row]) - 60});
    EXPECT_NEAR(beyond, left.primary.host()[row] == 0 ? 0 : 100, 1e-4);
  }
}

TEST(Regions, ALongerCutMakesFewerTracksButTheSameDeposit) {
  Builder builder = sandwich();
  const geo::Geometry plain{builder};
  builder.regions[0].photonCut = builder.regions[0].electronCut = 0.05;
  const geo::Geometry fine{builder};
  const auto sums = [](const geo::Geometry& geometry, const TransportConfig& config) {
    return fire(Transport{geometry, {}, config}, {{}}, {.events = 100}).sums;
  };
  const EnergySums coarse = sums(plain, {});
  const EnergySums byFile = sums(fine, {});
  EXPECT_GT(total(byFile.tracks), 1.5 * total(coarse.tracks));
  EXPECT_NEAR(total(byFile.deposited), total(coarse.deposited), 0.1 * total(coarse.deposited));
  EXPECT_EQ(total(sums(plain, {.regionCuts = {{"calo", 0.05, 0.05}}}).tracks), total(byFile.tracks));
}

TEST(BadInput, APrimaryIsRefusedByNumberWithTheCause) {
  const geo::Geometry geometry{sandwich()};
  const Transport transport{geometry, {}, {}};
  const auto refusal = [&](const Shot& shot) { return errorOf([&] { fire(transport, {{}, shot}); }); };
  EXPECT_EQ(refusal({22, 1, {0, 300, 0}}),
            "particle 1 (PDG 22) starts at (0, 300, 0) mm, outside the world volume 'world'");
  EXPECT_THAT(refusal({11, 2e4}), HasSubstr("more than 16384 GeV"));
  EXPECT_THAT(refusal({11, std::nan("")}), HasSubstr("not finite"));
  EXPECT_THAT(refusal({11, 1, {0, geo::infinite, 0}}), HasSubstr("not finite"));

  const Showers made = fire(Transport{geometry, {}, {.refuseOutside = false}}, {{-11, 1, {0, 300, 0}}});
  EXPECT_EQ(total(made.sums.outside), 1);
  expectBalance(made);
}

TEST(BadInput, SettingsAreChecked) {
  const geo::Geometry geometry{sandwich()};
  const auto refusal = [&](const TransportConfig& config, const MagneticField& field = {}) {
    return errorOf([&] { Transport{geometry, field, config}; });
  };
  EXPECT_THAT(refusal({.slots = -1}), HasSubstr("slots"));
  EXPECT_THAT(refusal({.cut = -1}), HasSubstr("cut"));
  EXPECT_THAT(refusal({.regionCuts = {{"kalo"}}}), HasSubstr("did you mean 'calo'"));
  EXPECT_THAT(refusal({.sensitive = {"led"}}), HasSubstr("did you mean 'lead'"));
  EXPECT_THAT(refusal({.grids = {{"gap", {-1, 0, 0}}}}), HasSubstr("pitch of -1"));
  EXPECT_THAT(refusal({.profile = {.depthPitch = 0}}), HasSubstr("pitch"));
  EXPECT_THAT(refusal({}, {{0, std::nan(""), 0}}), HasSubstr("magnetic field"));
  EXPECT_THAT(refusal({}, {.map = {0, 1, 1, 2, 2, {{1, 0}}}}), HasSubstr("one value for each"));
}

}  // namespace
}  // namespace bt
