// The shower of events with incoming partons and coloured resonances.

#include <gmock/gmock.h>

#include <map>

#include "../Compute/Devices.h"
#include "../Generator/Events.h"
#include "Core/Base/Error.h"
#include "Core/DrellYan/DrellYan.h"
#include "Core/HardProcess/PartonGenerator.h"
#include "Core/Pdf/detail/DensityLanes.h"
#include "Core/SelfCheck/detail/HardProcessStages.h"
#include "Core/Shower/DipoleShower.h"
#include "Core/Species/PdgCode.h"

namespace bt {
namespace {

using detail::ParticleRow;
using Rows = std::vector<ParticleRow>;

constexpr int proton = 2212;
constexpr double beamEnergy = 1000;

std::shared_ptr<const Pdf> toyPdf() {
  return std::make_shared<const Pdf>(detail::toyPdfGrid());
}

ShoweredEvents shower(ShowerConfig config, const Particles& events, const EventInfo* info = nullptr) {
  Queue queue{Device{{.backend = "cpu"}}};
  config.pdf = toyPdf();
  return DipoleShower{config}.shower(queue, events, info, moduleKey(1, "shower"),
                                     eventRange(0, events.events()));
}

ParticleRow moving(ParticleRow row, const Momentum& momentum) {
  row.px = momentum.p.x;
  row.py = momentum.p.y;
  row.pz = momentum.p.z;
  row.charge = static_cast<float>(pdg::threeCharge(row.pdgId)) / 3;
  return row;
}

/// Two beams, and those incoming particles with that energy each.
Rows collision(const ParticleRow& first, const ParticleRow& second, double energy) {
  Rows rows(4);
  for (int beam = 0; beam < 2; ++beam) {
    const double sign = 1 - 2 * beam;
    rows[beam] = {
        .pdgId = proton, .status = ParticleStatus::beam, .pz = sign * beamEnergy, .endVertex = beam};
    ParticleRow& incoming = rows[2 + beam] =
        moving(beam == 0 ? first : second, {energy, {0, 0, sign * energy}});
    incoming.status = ParticleStatus::intermediate;
    incoming.parent = beam;
    incoming.endVertex = 2;
  }
  return rows;
}

/// Adds two particles that share the momentum of that vertex.
void split(Rows& rows, int vertex, ParticleRow first, ParticleRow second, double cosine) {
  const Momentum total = vertex == 2 ? momentumOf(rows[2]) + momentumOf(rows[3]) : momentumOf(rows[vertex]);
  const double mass = sqrt(dot(total, total));
  const ThreeVector<double> p = twoBodyMomentum(mass, first.mass, second.mass) * direction(cosine, cosine);
  const Momentum ofFirst = fromRestFrame(onShell(p, first.mass), total, mass);
  rows[vertex].status = ParticleStatus::intermediate;
  rows[vertex].endVertex = first.parent = second.parent = vertex;
  rows.push_back(moving(first, ofFirst));
  rows.push_back(moving(second, total - ofFirst));
}

/// g g -> t tbar, with one W that decays to quarks and one to leptons.
Rows topPair() {
  Rows rows = collision({.pdgId = 21, .colour = 1, .anticolour = 2},
                        {.pdgId = 21, .colour = 2, .anticolour = 3}, 250);
  split(rows, 2, {.pdgId = 6, .mass = 173, .colour = 1}, {.pdgId = -6, .mass = 171, .anticolour = 3}, 0.3);
  split(rows, 4, {.pdgId = 24, .mass = 80}, {.pdgId = 5, .mass = 4.8, .colour = 1}, -0.2);
  split(rows, 5, {.pdgId = -24, .mass = 82}, {.pdgId = -5, .mass = 4.8, .anticolour = 3}, 0.7);
  split(rows, 6, {.pdgId = 4, .mass = 1.5, .colour = 4}, {.pdgId = -3, .anticolour = 4}, 0.1);
  split(rows, 8, {.pdgId = 13}, {.pdgId = -14}, -0.6);
  return rows;
}

bool descends(const EventView& view, int event, int row, int ancestor) {
  while (row > ancestor) {
    row = view.row(event, row).parent;
  }
  return row == ancestor;
}

/// What docs/generator.md promises of the record.
void expectWhole(const EventView& before, const EventView& view, int event) {
  const double tolerance = 1e-9 * view.row(event, 0).pz;
  std::map<int, std::pair<int, int>> ends;
  std::map<int, int> quarks;
  for (int row = 2; row < view.size(event); ++row) {
    const ParticleRow particle = view.row(event, row);
    const bool incoming = row < 4;
    if (incoming) {
      ASSERT_EQ(square(particle.px) + square(particle.py) + particle.mass, 0);
      ASSERT_GT(particle.pz / view.row(event, particle.parent).pz, 0);
      ASSERT_LT(particle.pz / view.row(event, particle.parent).pz, 1);
    }
    if (incoming || particle.status == ParticleStatus::final) {
      ++ends[incoming ? particle.anticolour : particle.colour].first;
      ++ends[incoming ? particle.colour : particle.anticolour].second;
      ASSERT_EQ(particle.colour != 0, particle.pdgId == pdg::gluon || pdg::isTriplet(particle.pdgId));
      ASSERT_EQ(particle.charge, static_cast<float>(pdg::threeCharge(particle.pdgId)) / 3);
    } else {
      ASSERT_NEAR(particle.mass, before.row(event, row).mass, tolerance);
      Momentum rest = momentumOf(particle);
      for (int other = row + 1; other < view.size(event); ++other) {
        if (view.row(event, other).status == ParticleStatus::final && descends(view, event, other, row)) {
          rest = rest - momentumOf(view.row(event, other));
        }
      }
      ASSERT_LT(abs(rest.e) + length(rest.p), tolerance) << "row " << row;
    }
    // The shower leaves each flavour's net number as it was.
    const auto count = [&](int code, int sign) {
      quarks[abs(code)] += pdg::isQuark(code) ? (code > 0 ? sign : -sign) : 0;
    };
    count(particle.pdgId, incoming ? -1 : 1);
    count(row < before.size(event) ? before.row(event, row).pdgId : 0, incoming ? 1 : -1);
  }
  ends.erase(0);
  ASSERT_THAT(ends, testing::Each(testing::Pair(testing::_, testing::Pair(1, 1))));
  ASSERT_THAT(quarks, testing::Each(testing::Pair(testing::_, 0)));
  ASSERT_LT(view.imbalance(event, momentumOf(view.row(event, 2)) + momentumOf(view.row(event, 3))),
            tolerance);
}

void expectWholeAfterShower(const Particles& hard, const EventInfo* info) {
  const ShoweredEvents made = shower({}, hard, info);
  checkShape(made.particles);
  EXPECT_EQ(made.emissions, made.particles.size() - hard.size());
  EXPECT_GT(made.emissions, 3 * hard.events());
  const EventView before{hard};
  const EventView view{made.particles};
  for (int event = 0; event < hard.events(); ++event) {
    ASSERT_NO_FATAL_FAILURE(expectWhole(before, view, event)) << "event " << event;
  }
}

PartonEvents treeEvents(const std::string& process, int events) {
  Queue queue{Device{{.backend = "cpu"}}};
  Integrand integrand{{.process = process}, toyPdf()};
  AdaptedState state =
      adapt(queue, integrand, {.trainingTrials = 3000, .mostTrials = 2000}, moduleKey(1, "grid"));
  return PartonGenerator{std::move(integrand), std::move(state), {.unweighted = false}}.generate(
      queue, moduleKey(1, "hard"), eventRange(0, events));
}

TEST(ProtonShower, KeepsMomentumFlavourColourAndMasses) {
  for (const char* process : {"p p > e+ ve j", "p p > j j", "p p > t t~ j"}) {
    SCOPED_TRACE(process);
    const PartonEvents hard = treeEvents(process, 1500);
    expectWholeAfterShower(hard.particles, &hard.info);
  }
  for (const double sqrtS : {900.0, 1e5}) {
    Queue queue{Device{{.backend = "cpu"}}};
    const DrellYanEvents hard =
        DrellYan{{.sqrtS = sqrtS}, toyPdf()}.generate(queue, moduleKey(1, "hard"), eventRange(0, 3000));
    expectWholeAfterShower(hard.particles, &hard.info);
  }
  expectWholeAfterShower(repeated(topPair(), 1500), nullptr);
}

TEST(ProtonShower, TopsAndWsRadiateInTheirDecays) {
  const ShoweredEvents made = shower({}, repeated(topPair(), 200));
  const auto parents = made.particles.parent.host();
  for (const int vertex : {2, 4, 5, 6}) {
    EXPECT_GT(std::ranges::count(parents, vertex), 4 * 200) << vertex;
  }
  EXPECT_EQ(std::ranges::count(parents, 8), 2 * 200);
}

/// The first emission at a fixed coupling, from the dipoles in Catani and Seymour's own variables.
class FirstEmission {
public:
  static constexpr double alphaS = 0.04, cutoff = 2, start = 60, energy = 50;

  /// What has become of the incoming partons' flavours.
  enum Kind { kept, changed };

  /// `point(x, w, add)` calls add(pT^2, kind, kernel, row of the earlier parton) for x and w from 0 to 1.
  template <class Point>
  void addDipole(int pdgId, const Point& point) {
    Queue host{Device{{.backend = "scalar"}}};
    const detail::DensityView grid = pdf_->densityView(host);
    constexpr int steps = 250;
    constexpr double fraction = energy / beamEnergy, reach = 11;
    const double lowest = log(fraction / (1 - fraction));
    for (int i = 0; i < steps; ++i) {
      const double x = 1 / (1 + exp(-lowest - (reach - lowest) * (i + 0.5) / steps));
      for (int j = 0; j < steps; ++j) {
        // The shift keeps the cutoff from running along the grid.
        const double w = 1 / (1 + exp(reach - 2 * reach * (j + 0.618 * i - floor(0.618 * i)) / steps));
        const double area = x * (1 - x) * w * (1 - w) * (reach - lowest) * 2 * reach / (steps * steps);
        point(x, w, [&](double pt2, Kind kind, double kernel, std::initializer_list<int> sources) {
          if (pt2 > square(cutoff) && pt2 < square(start) && kernel > 0) {
            const auto earlier = densitiesAt(grid, fraction / x, pt2);
            const double unit =
                alphaS / (2 * pi<double>)*area / densitiesAt(grid, fraction, pt2).rows[partonRow(pdgId)];
            for (const int source : sources) {
              rates_[static_cast<int>(bins * log(pt2 / square(start)) / log(square(cutoff / start)))][kind] +=
                  unit * kernel * earlier.rows[partonRow(source)];
            }
          }
        });
      }
    }
  }

  /// For all lines of an incoming parton. `soft` is the denominator of the eikonal term.
  template <class Add>
  static void addSplittings(int pdgId, double x, double soft, double pt2, double measure, const Add& add) {
    if (pdgId == pdg::gluon) {
      add(pt2, kept, measure * 2 * qcd::cA * (1 / soft - 1 + (1 - x) / x + x * (1 - x)), {pdgId});
      add(pt2, changed, measure * qcd::cF * (1 + square(1 - x)) / x, {-5, -4, -3, -2, -1, 1, 2, 3, 4, 5});
    } else {
      add(pt2, kept, measure * qcd::cF * (2 / soft - 1 - x), {pdgId});
      add(pt2, changed, measure * qcd::tR * (x * x + square(1 - x)), {pdg::gluon});
    }
  }

  void expectOf(const Rows& rows) const {
    constexpr int events = 60000;
    EventInfo info;
    info.scale = std::vector<double>(events, start);
    const ShoweredEvents made = shower({.coupling = {.alphaS = alphaS, .loops = 0},
                                        .cmw = false,
                                        .cutoff = cutoff,
                                        .evolution = Evolution::pt,
                                        .pairDamping = false,
                                        .charmMass = 0,
                                        .bottomMass = 0,
                                        .maxEmissions = 1},
                                       repeated(rows, events), &info);
    const EventView view{made.particles};
    double counts[2] = {};
    for (int event = 0; event < events; ++event) {
      const bool same =
          view.row(event, 2).pdgId == rows[2].pdgId && view.row(event, 3).pdgId == rows[3].pdgId;
      counts[same ? kept : changed] += view.size(event) - static_cast<int>(rows.size());
    }
    for (const Kind kind : {kept, changed}) {
      double chance = 0;
      double sudakov = 1;
      for (const auto& rate : rates_) {
        const double sum = rate[kept] + rate[changed];
        chance += sudakov * (1 - exp(-sum)) * rate[kind] / sum;
        sudakov *= exp(-sum);
      }
      EXPECT_NEAR(counts[kind], events * chance, 4 * sqrt(events * chance * (1 - chance))) << "kind " << kind;
    }
  }

private:
  static constexpr int bins = 30;
  std::shared_ptr<const Pdf> pdf_ = toyPdf();
  double rates_[bins][2] = {};
};

TEST(ProtonShower, TwoIncomingPartonsRadiateByTheirSudakovFactor) {
  const ParticleRow pairs[][2] = {
      {{.pdgId = 2, .colour = 1}, {.pdgId = -2, .anticolour = 1}},
      {{.pdgId = 21, .colour = 1, .anticolour = 2}, {.pdgId = 21, .colour = 2, .anticolour = 1}}};
  for (const auto& pair : pairs) {
    Rows rows = collision(pair[0], pair[1], FirstEmission::energy);
    split(rows, 2, {.pdgId = 22}, {.pdgId = 22}, 0.4);
    FirstEmission expected;
    for (const ParticleRow& parton : pair) {
      // v = w (1 - x)
      expected.addDipole(parton.pdgId, [&](double x, double w, const auto& add) {
        const double pt2 = square(2 * FirstEmission::energy * (1 - x)) * w * (1 - w) / x;
        FirstEmission::addSplittings(parton.pdgId, x, 1 - x, pt2, 1 / w, add);
      });
    }
    expected.expectOf(rows);
  }
}

TEST(ProtonShower, AScatteredPartonRadiatesByItsSudakovFactor) {
  constexpr double cosine = -0.2;
  const double invariant = 2 * square(FirstEmission::energy) * (1 - cosine);
  for (const ParticleRow& parton :
       Rows{{.pdgId = 1, .colour = 1}, {.pdgId = 21, .colour = 1, .anticolour = 2}}) {
    Rows rows = collision(parton, {.pdgId = 22}, FirstEmission::energy);
    split(rows, 2, parton, {.pdgId = 22}, cosine);
    FirstEmission expected;
    expected.addDipole(parton.pdgId, [&](double x, double u, const auto& add) {
      FirstEmission::addSplittings(parton.pdgId, x, 1 - x + u, invariant * u * (1 - x) / x, 1 / u, add);
    });
    expected.addDipole(parton.pdgId, [&](double x, double z, const auto& add) {
      const double eikonal = 2 / (2 - z - x);
      const double kernel = parton.pdgId == pdg::gluon
                                ? qcd::cA * (eikonal - 2 + z * (1 - z)) + 5 * qcd::tR * (1 - 2 * z * (1 - z))
                                : qcd::cF * (eikonal - 1 - z);
      add(invariant * z * (1 - z) * (1 - x) / x, FirstEmission::kept, kernel / (1 - x), {parton.pdgId});
    });
    expected.expectOf(rows);
  }
}

TEST(ProtonShower, AntiprotonsMirrorProtons) {
  Rows rows = collision({.pdgId = 21, .colour = 1, .anticolour = 2},
                        {.pdgId = 21, .colour = 2, .anticolour = 1}, 200);
  split(rows, 2, {.pdgId = 22}, {.pdgId = 22}, 0.4);
  rows[1].pdgId = -proton;
  const ShoweredEvents made = shower({}, repeated(rows, 4000));
  const EventView view{made.particles};
  std::map<int, double> counts[2];
  for (int event = 0; event < 4000; ++event) {
    ++counts[0][view.row(event, 2).pdgId];
    ++counts[1][view.row(event, 3).pdgId];
  }
  EXPECT_GT(counts[0][2], 5 * counts[0][-2]);
  EXPECT_NEAR(counts[0][2], counts[1][-2], 4 * sqrt(2 * counts[0][2]));
}

TEST(ProtonShower, VariationWeightsStandForOtherScales) {
  constexpr int events = 20000;
  Rows rows = collision({.pdgId = 2, .colour = 1}, {.pdgId = -2, .anticolour = 1}, 45);
  split(rows, 2, {.pdgId = 11}, {.pdgId = -11}, 0.4);
  const Particles input = repeated(rows, events);
  const ShoweredEvents central = shower({.cutoff = 3, .variations = {2}}, input);
  const EventView view{central.particles};
  Mean weight, emissions;
  for (int event = 0; event < events; ++event) {
    const double varied = central.info->variation.host()[event];
    weight.add(varied);
    emissions.add(varied * (view.size(event) - 6));
  }
  const double direct =
      static_cast<double>(shower({.scaleFactor = 2, .cutoff = 3}, input).emissions) / events;
  EXPECT_NEAR(weight.value(events), 1, 4 * weight.error(events));
  EXPECT_NEAR(emissions.value(events), direct, 5 * emissions.error(events));
  EXPECT_GT(static_cast<double>(central.emissions) / events, direct + 15 * emissions.error(events));
}

TEST(ProtonShower, BitsDoNotDependOnBackendOrBatch) {
  const DipoleShower showering{{.variations = {0.5}, .pdf = toyPdf()}};
  const auto run = [&](const Device& device, int batch) {
    std::vector<std::string> particles, info;
    for (int first = 0; first < 70; first += batch) {
      Queue queue{device};
      const Particles hard = repeated(topPair(), batch);
      const ShoweredEvents made =
          showering.shower(queue, hard, nullptr, moduleKey(7, "shower"), eventRange(first, batch));
      queue.finish();
      appendColumns(made.particles, particles);
      appendColumns(*made.info, info);
    }
    return std::pair{particles, info};
  };
  const auto expected = run(everyDevice().front(), 1);
  for (const Device& device : everyDevice()) {
    EXPECT_TRUE(run(device, 35) == expected) << labelOf(device);
  }
}

TEST(ProtonShower, NamesWhatIsWrongWithAnEvent) {
  const std::pair<void (*)(Rows&), const char*> cases[] = {
      {[](Rows& rows) { rows[7].colour = 9; }, "tag 9 does not have one start and one end"},
      {[](Rows& rows) { rows[10].colour = rows[11].anticolour = 1; },
       "tag 1 does not have one start and one end"},
      {[](Rows& rows) { rows[12].pdgId = 1; }, "tags of a particle 1 do not fit"},
      {[](Rows& rows) { std::swap(rows[7].colour, rows[10].colour); },
       "between a resonance and its products"},
      {[](Rows& rows) { rows[12].pdgId = 4000013; }, "unknown particle 4000013"},
      {[](Rows& rows) { rows[0].pdgId = 211; }, "beam 211"},
      {[](Rows& rows) { rows[0].pz = 200; }, "no less momentum than its beam"},
      {[](Rows& rows) { rows[12].px += 5; }, "do not add up"},
      {[](Rows& rows) { rows[12].px = detail::notANumber<double>; }, "do not add up"},
      {[](Rows& rows) { rows[4].parent = 6; }, "descends from itself"}};
  for (const auto& [spoil, complaint] : cases) {
    Rows rows = topPair();
    spoil(rows);
    EXPECT_THAT([&] { shower({.species = {proton}}, repeated(rows, 3)); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(complaint)));
  }
}

}  // namespace
}  // namespace bt
