#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "../Compute/Devices.h"
#include "Core/Compute/Queue.h"
#include "Core/EmPhysics/detail/Bremsstrahlung.h"
#include "Core/EmPhysics/detail/PairProduction.h"
#include "SlabShower.h"
#include "Support.h"

namespace bt::em {
namespace {

using units::keV;
using units::MeV;
using Vector = ThreeVector<double>;
using Density = std::function<double(double)>;

constexpr double mass = electronMass;
constexpr int samples = 20000;
constexpr int lead = 0, argon = 1, tungstate = 2, air = 3, vacuum = 4, coupleCount = 5;

const std::vector<Couple>& couples() {
  static const std::vector<Couple> all{coupleOf("G4_Pb"), coupleOf("G4_lAr"), coupleOf("G4_PbWO4"),
                                       coupleOf("G4_AIR"), coupleOf("G4_Galactic")};
  return all;
}

const EmTables& tables() {
  static const EmTables built{couples()};
  return built;
}

struct Particles {
  std::vector<float> energy;
  std::vector<int> couple, positron;
  ThreeVector<float> direction{0, 0, 1};
};

Particles alike(double energy, int couple, bool positron = false) {
  return {std::vector<float>(samples, static_cast<float>(energy)), std::vector<int>(samples, couple),
          std::vector<int>(samples, positron ? 1 : 0)};
}

/// Of all couples, charges and energies that allow the process, down to its threshold, in no order.
Particles assorted(int process) {
  Particles particles{.direction = {0.36F, 0.48F, -0.8F}};
  RandomStream<float> random{moduleKey(1, "assorted")};
  for (int i = 0; i < 3001; ++i) {
    const auto flat = random.uniforms();
    const int couple = static_cast<int>(flat.value[0] * coupleCount);
    const bool positron = flat.value[1] < 0.5F;
    const Thresholds& thresholds = couples()[couple].thresholds;
    const double least = process == Process::ionisation       ? thresholds.electron * (positron ? 1 : 2)
                         : process == Process::bremsstrahlung ? thresholds.photon
                         : process == Process::pairProduction ? 2 * mass
                                                              : lowestEnergy;
    const double energy = least * std::pow(highestEnergy / least, i % 50 == 0 ? 1e-7 : flat.value[2]);
    particles.energy.push_back(process == Process::annihilationAtRest ? 0 : static_cast<float>(energy));
    particles.couple.push_back(couple);
    particles.positron.push_back(positron ? 1 : 0);
  }
  return particles;
}

/// The kernel's columns, one after the other.
template <class Kernel>
std::vector<float> run(Kernel kernel, const Particles& particles, const Device& device) {
  Queue queue{device};
  const Column<float> energy{particles.energy};
  const Column<int> couple{particles.couple};
  const Column<int> positron{particles.positron};
  Buffer<float> out = queue.allocate<float>(Kernel::columns * energy.size());
  kernel.beam = {tables().view(queue), energy.on(queue), couple.on(queue), positron.on(queue),
                 particles.direction};
  kernel.out = out.span();
  queue.launch(energy.size(), kernel);
  return queue.download(out.span());
}

template <class Result, class Kernel>
std::vector<Result> resultsOf(const Kernel& kernel, const Particles& particles) {
  const std::vector<float> columns = run(kernel, particles, Device{{.backend = "cpu"}});
  std::vector<Result> results(particles.energy.size());
  for (std::size_t i = 0; i < results.size(); ++i) {
    double row[Kernel::columns];
    for (int column = 0; column < Kernel::columns; ++column) {
      row[column] = columns[column * results.size() + i];
    }
    static_assert(sizeof(row) == sizeof(Result));
    std::memcpy(&results[i], row, sizeof(row));
  }
  return results;
}

using End = FinalState<double>;

std::vector<End> interactions(int process, const Particles& particles) {
  return resultsOf<End>(Interact{.process = process}, particles);
}

struct Stepped {
  double energy;
  Vector direction;
  double deposit;
  Vector shift;
  double path, moved, process;
};

std::vector<Stepped> steps(const Particles& particles, float safety, float room) {
  return resultsOf<Stepped>(Step{.safety = safety, .room = room}, particles);
}

/// 1 - cos of the angle to the z axis, with all its digits.
double versine(const Vector& direction) {
  return direction.z < 0 ? 1 - direction.z : (square(direction.x) + square(direction.y)) / (1 + direction.z);
}

struct Mean {
  double value, error, rms;
};

template <class Result, class Value>
Mean meanOf(const std::vector<Result>& results, Value value) {
  double sum = 0;
  double squares = 0;
  for (const Result& result : results) {
    const double x = value(result);
    sum += x;
    squares += x * x;
  }
  const auto count = static_cast<double>(results.size());
  const double rms = std::sqrt(std::max(squares / count - square(sum / count), 0.0));
  return {sum / count, rms / std::sqrt(count), rms};
}

/// Holds the share of samples below each of 400 points, evenly spaced in the logarithm, to the density's.
/// Four and a half binomial errors are allowed, so tails count too. A sampler that reads quantiles, which
/// crowd at the share `tip`, may also miss by its finest cell and a tenth of the local one.
template <class Value>
void expectSpectrum(const std::vector<End>& ends, Value value, double low, double high,
                    const Density& density, std::optional<double> tip = {}) {
  constexpr int cells = 400;
  const double logStep = std::log(high / low) / cells;
  std::vector<double> expected(cells + 1);
  std::vector<double> found(cells + 1);
  for (const End& end : ends) {
    const double x = value(end);
    ASSERT_LE(x, high * (1 + 1e-4));
    ++found[std::clamp(static_cast<int>(std::log(std::max(x / low, 1.0)) / logStep), 0, cells - 1) + 1];
  }
  for (int cell = 1; cell <= cells; ++cell) {
    const double x = low * std::exp((cell - 0.5) * logStep);
    expected[cell] = expected[cell - 1] + x * density(x);
    found[cell] += found[cell - 1];
  }
  for (int cell = 1; cell < cells; ++cell) {
    const double share = expected[cell] / expected[cells];
    constexpr double unit = 1.0 / detail::spectrumCells;
    const double table = tip ? unit * (unit + 0.2 * std::sqrt(abs(share - *tip))) : 0;
    ASSERT_NEAR(found[cell] / samples, share,
                4.5 * std::sqrt(share * (1 - share) / samples) + table + 3.0 / samples)
        << "below " << low * std::exp(cell * logStep);
  }
}

Vector momentum(const Outgoing<double>& particle, double restEnergy) {
  return std::sqrt(particle.energy * (particle.energy + 2 * restEnergy)) * particle.direction;
}

TEST(FinalStates, EnergiesAddUpExactlyAndDirectionsAreUnitVectors) {
  for (int process = Process::ionisation; process <= Process::rayleigh; ++process) {
    const Particles particles = assorted(process);
    const std::vector<End> ends = interactions(process, particles);
    const bool annihilates = process == Process::annihilation || process == Process::annihilationAtRest;
    const double freed = annihilates ? 2 * mass : process == Process::pairProduction ? -2 * mass : 0;
    for (std::size_t i = 0; i < ends.size(); ++i) {
      const auto& [first, second, deposit] = ends[i];
      ASSERT_TRUE(first.energy + second.energy + deposit == particles.energy[i] + freed &&
                  first.energy >= 0 && second.energy >= 0 && deposit >= 0 &&
                  abs(length(first.direction) - 1) < 1e-6 && abs(length(second.direction) - 1) < 1e-6)
          << "process " << process << " at " << particles.energy[i];
    }
  }
}

TEST(FinalStates, ThoseOnFreeElectronsKeepMomentum) {
  struct Masses {
    int process;
    double incoming, first, second;
  };
  for (const auto [process, incoming, first, second] :
       {Masses{Process::ionisation, mass, mass, mass}, Masses{Process::annihilation, mass, 0, 0},
        Masses{Process::annihilationAtRest, mass, 0, 0}, Masses{Process::compton, 0, 0, mass}}) {
    const Particles particles = assorted(process);
    const std::vector<End> ends = interactions(process, particles);
    for (std::size_t i = 0; i < ends.size(); ++i) {
      const Vector before = momentum({particles.energy[i], {0.36, 0.48, -0.8}}, incoming);
      const Vector after = momentum(ends[i].first, first) + momentum(ends[i].second, second);
      // A slow electron's energy is rounded to the projectile's last bit, and an angle near pi has only half
      // of a float's digits.
      const double rounding = std::sqrt(2 * mass * 0x1p-23 * particles.energy[i]) + 1e-3 * mass;
      ASSERT_LT(length(after - before), 1e-6 * length(before) + rounding)
          << process << " " << particles.energy[i];
    }
  }
}

TEST(FinalStates, MollerAndBhabhaFollowTheirCrossSections) {
  for (const double energy : {0.8 * MeV, 5 * MeV, 300 * MeV}) {
    SCOPED_TRACE(energy);
    const double least = couples()[argon].thresholds.electron / energy;
    const double g = 1 + energy / mass;
    const auto share = [&](const End& end) { return end.second.energy / energy; };
    expectSpectrum(interactions(Process::ionisation, alike(energy, argon)), share, least, 0.5, [&](double x) {
      return 1 / square(x) + 1 / square(1 - x) + square((g - 1) / g) - (2 * g - 1) / (g * g * x * (1 - x));
    });
    // In the form of the manual of PENELOPE.
    expectSpectrum(interactions(Process::ionisation, alike(energy, argon, true)), share, least, 1,
                   [&](double x) {
                     const double terms =
                         -(2 * square(g + 1) - 1) / (g * g - 1) +
                         x * (3 * square(g + 1) + 1 - x * (g - 1) * (2 * g - x * (g - 1))) / square(g + 1);
                     return (1 + square((g - 1) / g) * x * terms) / square(x);
                   });
  }
}

TEST(FinalStates, ComptonFollowsKleinAndNishina) {
  for (const double energy : {20 * keV, 1 * MeV, 100 * MeV}) {
    SCOPED_TRACE(energy);
    expectSpectrum(
        interactions(Process::compton, alike(energy, lead)),
        [&](const End& end) { return end.first.energy / energy; }, 1 / (1 + 2 * energy / mass), 1,
        [&](double x) { return x + 1 / x - 1 + square(1 - (1 / x - 1) * mass / energy); });
  }
}

TEST(FinalStates, AnnihilationFollowsHeitler) {
  for (const double energy : {50 * keV, 2 * MeV, 500 * MeV}) {
    SCOPED_TRACE(energy);
    const double g = 1 + energy / mass;
    const auto half = [&](double x) { return -square(g + 1) + (g * g + 4 * g + 1) / x - 1 / (x * x); };
    expectSpectrum(
        interactions(Process::annihilation, alike(energy, lead)),
        [&](const End& end) { return std::min(end.first.energy, end.second.energy) / (energy + 2 * mass); },
        1 / (g + 1 + std::sqrt(g * g - 1)), 0.5, [&](double x) { return half(x) + half(1 - x); });
  }
}

TEST(FinalStates, BremsstrahlungFollowsItsSuppressedSpectrum) {
  for (const auto& [couple, energy] :
       {std::pair{lead, 0.7 * MeV}, {tungstate, 23 * MeV}, {argon, 0.83}, {lead, 700.0}}) {
    const detail::Medium medium{couples()[couple].material};
    const detail::BremsstrahlungSpectrum model{medium};
    for (const bool positron : {false, true}) {
      SCOPED_TRACE(testing::Message{} << energy << " " << positron);
      const double t = energy;
      const double threshold = couples()[couple].thresholds.photon;
      expectSpectrum(
          interactions(Process::bremsstrahlung, alike(t, couple, positron)),
          [](const End& end) { return end.second.energy; }, threshold, t,
          [&](double k) {
            return (t < 1 ? model.tabulated(t, k, positron) : model.relativistic(t, k)) * k /
                   (k * k + medium.dielectric * square(t + mass));
          },
          1);
    }
  }
}

TEST(FinalStates, RatesAndSecondariesMakeUpTheUnrestrictedLoss) {
  const EmTables uncut{{uncutCoupleOf("G4_PbWO4")}};
  for (const float energy : {0.003F, 0.04F, 0.9F, 50.0F}) {
    for (const bool positron : {false, true}) {
      const Lepton<float> lepton{energy, tungstate, positron};
      const LeptonRates<float> rates = leptonRates(tables().hostView(), lepton);
      const auto taken = [](const End& end) { return end.second.energy; };
      const Mean knocked =
          meanOf(interactions(Process::ionisation, alike(energy, tungstate, positron)), taken);
      const Mean radiated =
          meanOf(interactions(Process::bremsstrahlung, alike(energy, tungstate, positron)), taken);
      const double total = slowing(uncut.hostView(), Lepton<float>{energy, 0, positron}).stoppingPower;
      EXPECT_NEAR(slowing(tables().hostView(), lepton).stoppingPower + rates.ionisation * knocked.value +
                      rates.bremsstrahlung * radiated.value,
                  total,
                  0.003 * total +
                      3 * std::hypot(rates.ionisation * knocked.error, rates.bremsstrahlung * radiated.error))
          << energy << " " << positron;
    }
  }
}

TEST(FinalStates, PairsFollowBetheAndHeitler) {
  const detail::Medium medium{couples()[tungstate].material};
  for (const double energy : {7 * MeV, 0.3, 5000.0}) {
    SCOPED_TRACE(energy);
    const std::vector<End> ends = interactions(Process::pairProduction, alike(energy, tungstate));
    expectSpectrum(
        ends, [&](const End& end) { return (std::min(end.first.energy, end.second.energy) + mass) / energy; },
        mass / energy, 0.5, [&](double x) { return detail::pairDensity(medium, energy, x); }, 0);
    const Mean asymmetry = meanOf(ends, [](const End& end) { return end.first.energy - end.second.energy; });
    EXPECT_LT(abs(asymmetry.value), 4 * asymmetry.error);
  }
}

TEST(FinalStates, PhotonsLeaveAtTsaisAngles) {
  const double gamma = 1 + 50 * MeV / mass;
  expectSpectrum(
      interactions(Process::bremsstrahlung, alike(50 * MeV, lead)),
      [&](const End& end) { return gamma * std::sqrt(2 * versine(end.second.direction)); }, 1e-3, 2 * gamma,
      [](double u) { return u * (std::exp(-0.625 * u) + 27 * std::exp(-1.875 * u)); });
}

TEST(FinalStates, PhotoelectronsComeFromOpenShellsAtSautersAngles) {
  const auto fromK = [](const End& end) { return abs(end.deposit - 88.0 * keV) < 0.1 * keV ? 1.0 : 0.0; };
  EXPECT_EQ(meanOf(interactions(Process::photoelectric, alike(87 * keV, lead)), fromK).value, 0);
  // Four fifths are from a K shell. In the tungstate, lead has 0.58 of the cross section.
  EXPECT_NEAR(meanOf(interactions(Process::photoelectric, alike(300 * keV, lead)), fromK).value, 0.79, 0.02);
  EXPECT_NEAR(meanOf(interactions(Process::photoelectric, alike(300 * keV, tungstate)), fromK).value, 0.46,
              0.02);
  for (const double energy : {30 * keV, 3 * MeV}) {
    const double g = 1 + energy / mass;
    const double beta = std::sqrt(1 - 1 / (g * g));
    expectSpectrum(
        interactions(Process::photoelectric, alike(energy, air)),
        [](const End& end) { return versine(end.second.direction); }, 1e-6, 2,
        [&](double w) {
          const double retarded = 1 - beta * (1 - w);
          return w * (2 - w) / std::pow(retarded, 4) * (1 + g * (g - 1) * (g - 2) * retarded / 2);
        });
  }
}

TEST(FinalStates, RayleighFollowsTheFormFactor) {
  const double radius = 0.88534 * 0.529177e-7 / std::cbrt(18.0);
  for (const double energy : {2 * keV, 70 * keV, 0.1}) {
    SCOPED_TRACE(energy);
    const double scale = 2 * square(energy * radius / constants::hbarC);
    expectSpectrum(
        interactions(Process::rayleigh, alike(energy, argon)),
        [](const End& end) { return versine(end.first.direction); }, 1e-6 / scale, 2,
        [&](double w) {
          const double x = scale * w;
          return (1 + square(1 - w)) *
                 square(0.35 / (1 + x / 0.09) + 0.55 / (1 + x / 1.44) + 0.1 / (1 + x / 36));
        },
        1);
  }
}

TEST(Steps, KeepEnergyExactlyAndStayWithinTheirPath) {
  const Particles particles = assorted(Process::none);
  for (const auto& [safety, room] : {std::pair{0.0F, 0.0F}, {0.0F, 1e-5F}, {0.1F, 0.3F}, {1e4F, 1e5F}}) {
    const std::vector<Stepped> ends = steps(particles, safety, room);
    for (std::size_t i = 0; i < ends.size(); ++i) {
      const Stepped& end = ends[i];
      const bool stopsPositron = end.energy == 0 && particles.positron[i] == 1;
      ASSERT_TRUE(end.energy + end.deposit == particles.energy[i] && end.deposit >= 0 &&
                  end.path >= end.moved && (end.moved > 0) == (room > 0) &&
                  abs(length(end.direction) - 1) < 1e-6 &&
                  length(end.shift) <= std::min<double>(safety, end.path) &&
                  (end.process == Process::annihilationAtRest) == stopsPositron)
          << particles.energy[i] << " GeV in couple " << particles.couple[i] << " with room " << room;
    }
  }
}

TEST(Steps, NothingHappensInAVacuum) {
  for (const double energy : {2 * keV, 10 * MeV, 1.0}) {
    const std::vector<Stepped> ends = steps(alike(energy, vacuum, true), 0, 1e4F);
    EXPECT_EQ(
        meanOf(ends, [](const Stepped& end) { return end.deposit + end.process + abs(end.moved - 1e4); })
            .value,
        0);
    EXPECT_LT(meanOf(ends, [](const Stepped& end) { return versine(end.direction); }).value, 1e-15);
  }
}

TEST(Steps, FluctuationsKeepTheMeanLoss) {
  struct Case {
    int couple;
    float energy, room;
  };
  // The last loses less than a float can take from its energy.
  for (const auto [couple, energy, room] :
       {Case{lead, 0.02F, 0.1F}, Case{argon, 0.5F, 2}, Case{argon, 1e-3F, 0.003F}, Case{air, 0.01F, 1},
        Case{air, 50, 2}}) {
    const double power = slowing(tables().hostView(), Lepton<float>{energy, couple, false}).stoppingPower;
    const std::vector<Stepped> ends = steps(alike(energy, couple), 0, room);
    const Mean excess = meanOf(ends, [&](const Stepped& end) { return end.deposit - power * end.path; });
    EXPECT_LT(abs(excess.value), 4 * excess.error) << couple << " " << energy;
    EXPECT_GT(excess.rms, 0.05 * power * room) << couple << " " << energy;
  }
}

TEST(Steps, CountsOfCollisionsArePoissonsOverAllCoarseUniforms) {
  constexpr int values = 1 << 16;
  for (const float mean : {0.0F, 0.05F, 1.0F, 8.0F}) {
    std::vector<int> found(detail::PoissonCount<float>::most + 1);
    for (std::uint32_t word = 0; word < values; ++word) {
      ++found.at(static_cast<int>(detail::samplePoisson(mean, detail::coarseUniform(word << 16U, 1))));
    }
    double chance = std::exp(-mean);
    for (int count = 0; count < std::ssize(found); ++count) {
      EXPECT_NEAR(found[count], values * chance, 1.2) << count << " for a mean of " << mean;
      chance *= mean / (count + 1.0);
    }
  }
}

TEST(Steps, SumsOfCollisionsHaveTheMeanAndVarianceOfTheirSpectrum) {
  constexpr float mean = 7;
  constexpr int trials = 200'000;
  RandomStream<float> random{moduleKey(1, "collisions")};
  for (const double largest : {3.0, 100.0}) {
    // The k-th cumulant of such a sum is the mean count times the k-th moment of a size.
    const double norm = mean / (1 - 1 / largest);
    const double expected = norm * std::log(largest);
    const double variance = norm * (largest - 1);
    const double fourth = norm * (largest * largest * largest - 1) / 3;
    double sum = 0;
    double squares = 0;
    for (int trial = 0; trial < trials; ++trial) {
      const auto [flat] = random.uniforms();
      const double excess = detail::sumCollisions(detail::PoissonCount<float>{mean, flat[0]},
                                                  static_cast<float>(1 / largest), flat[1], random) -
                            expected;
      sum += excess;
      squares += excess * excess;
    }
    EXPECT_NEAR(sum / trials, 0, 4 * std::sqrt(variance / trials));
    EXPECT_NEAR(squares / trials, variance, 4 * std::sqrt((fourth + 2 * variance * variance) / trials));
  }
}

TEST(Steps, TheMeanCosineAndTheMeanAdvanceAreLewiss) {
  for (const auto& [couple, energy] :
       {std::pair{lead, 0.002F}, {lead, 0.03F}, {argon, 3e-4F}, {air, 0.005F}}) {
    const double length = slowing(tables().hostView(), Lepton<float>{energy, couple, false}).transportLength;
    const std::vector<Stepped> ends = steps(alike(energy, couple), 0, static_cast<float>(0.004 * length));
    const double mean =
        meanOf(ends, [&](const Stepped& end) { return -std::expm1(-end.path / length); }).value;
    const Mean found = meanOf(ends, [](const Stepped& end) { return versine(end.direction); });
    // The slack is for the energy lost on the way.
    EXPECT_NEAR(found.value, mean, 4 * found.error + 0.05 * mean) << couple << " " << energy;
    EXPECT_NEAR(meanOf(ends, [](const Stepped& end) { return end.moved; }).value / (length * mean), 1, 1e-3);
  }
}

TEST(Steps, TheCoreOfTheAngleIsHighlandsInBothModels) {
  const double thickness = 1 / radiationLength(couples()[argon].material);
  for (const double energy : {0.09, 0.11, 100.0}) {
    std::vector<double> angles;
    for (const Stepped& end : steps(alike(energy, argon), 0, 1)) {
      if (end.moved == 1) {
        angles.push_back(abs(end.direction.x));
      }
    }
    std::ranges::sort(angles);
    const double highland = 0.0136 / energy * std::sqrt(thickness) * (1 + 0.038 * std::log(thickness));
    // The formula is good to 11%.
    EXPECT_NEAR(angles[angles.size() * 683 / 1000] / highland, 1, 0.11) << energy;
  }
}

TEST(Steps, InteractionsComeAtTheirRates) {
  const Lepton<float> lepton{0.03F, argon, true};
  const LeptonRates<float> rates = leptonRates(tables().hostView(), lepton);
  const std::vector<Stepped> ends = steps(alike(lepton.energy, argon, true), 100, 5);
  for (const auto& [process, rate] : {std::pair{Process::ionisation, rates.ionisation},
                                      {Process::bremsstrahlung, rates.bremsstrahlung},
                                      {Process::annihilation, rates.annihilation}}) {
    const double expected = rate * meanOf(ends, [](const Stepped& end) { return end.path; }).value * samples;
    const auto found = static_cast<double>(std::ranges::count(ends, process, &Stepped::process));
    EXPECT_NEAR(found, expected, 4 * std::sqrt(expected)) << process;
  }
}

TEST(Backends, GiveTheSameBits) {
  const auto bitsOn = [](const Device& device) {
    std::vector<int> all;
    const auto add = [&](const std::vector<float>& values) {
      for (const float value : values) {
        all.push_back(bitCast<int>(value));
      }
    };
    for (int process = Process::ionisation; process <= Process::rayleigh; ++process) {
      add(run(Interact{.process = process}, assorted(process), device));
    }
    add(run(Step{.safety = 0, .room = 0.01F}, assorted(Process::none), device));
    add(run(Step{.safety = 0.5F, .room = 3}, assorted(Process::none), device));
    return all;
  };
  const std::vector<Device> devices = everyDevice();
  const std::vector<int> scalar = bitsOn(devices[0]);
  for (std::size_t i = 1; i < devices.size(); ++i) {
    EXPECT_TRUE(bitsOn(devices[i]) == scalar) << labelOf(devices[i]);
  }
}

TEST(Showers, InLeadAndArgonBalanceAndMatchGeant4) {
  constexpr int events = 400;
  Queue queue{Device{{.backend = "cpu"}}};
  Buffer<ShowerSums> out = queue.allocate<ShowerSums>(events);
  queue.launch(events, SlabShower{tables().view(queue),
                                  {100, 2.3F, 5.7F, 200},
                                  SlabTransport::Kind::electron,
                                  1,
                                  moduleKey(1, "showers"),
                                  out.span()});
  const std::vector<ShowerSums> showers = queue.download(out.span());
  const auto sumFrom = [](const ShowerSums& shower, int first) {
    double sum = 0;
    for (int slab = first; slab < Slabs::most; slab += 2) {
      sum += shower.deposit[slab];
    }
    return sum;
  };
  for (const ShowerSums& shower : showers) {
    ASSERT_NEAR(sumFrom(shower, 0) + sumFrom(shower, 1) + shower.escaped, 1, 1e-12);
  }

  const std::vector<Row> theirs = referenceTable("results/pb_lar_electron_1GeV_events.csv");
  if (theirs.empty()) {
    GTEST_SKIP() << "BT_SHARED_DIR has no reference/em/results";
  }
  const auto expectClose = [&](const Mean& ours, const char* column, double tolerance) {
    const Mean reference = meanOf(theirs, [&](const Row& row) { return row[column] * MeV; });
    EXPECT_NEAR(ours.value, reference.value,
                tolerance * reference.value + 2 * std::hypot(ours.error, reference.error))
        << column;
    return reference;
  };
  const Mean visible = meanOf(showers, [&](const ShowerSums& shower) { return sumFrom(shower, 1); });
  EXPECT_NEAR(visible.rms / expectClose(visible, "visible_MeV", 0.01).rms, 1,
              0.07 + 2 / std::sqrt(2.0 * events));
  expectClose(meanOf(showers, [](const ShowerSums& shower) { return shower.escaped; }), "leaked_MeV", 0.1);
}

}  // namespace
}  // namespace bt::em
