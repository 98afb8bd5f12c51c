#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "Sample.h"

namespace bt {
namespace {

using Momenta = std::vector<Vector>;
using Weight = std::function<double(const Momenta&)>;

/// Weighted phase space by another method: massless momenta, scaled to their masses.
/// Kleiss, Stirling and Ellis, Comput. Phys. Commun. 40 (1986) 359.
double rambo(std::mt19937_64& engine, double total, const std::vector<double>& masses, Momenta& momenta) {
  const auto uniform = [&] { return (static_cast<double>(engine() >> 12) + 0.5) * 0x1p-52; };
  Vector sum{};
  for (Vector& p : momenta) {
    const double energy = -std::log(uniform() * uniform());
    const double cosine = 2 * uniform() - 1;
    const double phi = 2 * pi<double> * uniform();
    const double across = energy * std::sqrt(1 - cosine * cosine);
    p = {energy, {across * std::cos(phi), across * std::sin(phi), energy * cosine}};
    sum = sum + p;
  }
  for (Vector& p : momenta) {
    p = (total / massOf(sum)) * toRestFrame(p, sum, massOf(sum));
  }
  double scale = 1;
  for (int step = 0; step < 6; ++step) {
    double excess = -total;
    double slope = 0;
    for (std::size_t i = 0; i < masses.size(); ++i) {
      const double energy = std::sqrt(square(masses[i]) + square(scale * momenta[i].e));
      excess += energy;
      slope += scale * square(momenta[i].e) / energy;
    }
    scale -= excess / slope;
  }
  double weight = std::pow(scale, 2 * masses.size() - 3);
  double speeds = 0;
  for (std::size_t i = 0; i < masses.size(); ++i) {
    const double size = scale * momenta[i].e;
    momenta[i] = onShell(scale * momenta[i].p, masses[i]);
    weight *= size / momenta[i].e;
    speeds += size * size / momenta[i].e;
  }
  return weight / speeds;
}

/// Compares the first two moments of energies, pair masses and directions with those of weighted phase space.
void expectDistribution(int parent, const std::vector<int>& products, const Weight& weight,
                        const DecayConfig& config = {}) {
  SCOPED_TRACE(testing::PrintToString(products));
  const int size = static_cast<int>(products.size());
  const int count = 60000 / size;
  const auto record = [&](std::vector<Mean>& means, const Momenta& momenta, double share) {
    means.resize(6 * momenta.size());
    auto mean = means.begin();
    for (int i = 0; i < size; ++i) {
      for (const double value : {momenta[i].e, dot(momenta[i], momenta[(i + 1) % size]), momenta[i].p.z}) {
        (mean++)->add(value, share);
        (mean++)->add(value * value, share);
      }
    }
  };

  Momenta momenta(size);
  std::vector<Mean> ours;
  for (const Event& event : decayBy(parent, products, count, config).events) {
    for (int i = 0; i < size; ++i) {
      momenta[i] = momentumOf(event[i + 1]);
    }
    record(ours, momenta, 1);
  }
  std::vector<double> masses;
  masses.reserve(size);
  for (const int code : products) {
    masses.push_back(shipped().at(code).mass);
  }
  std::mt19937_64 engine{3};
  std::vector<Mean> reference;
  for (int i = 0; i < count; ++i) {
    const double share = rambo(engine, shipped().at(parent).mass, masses, momenta);
    record(reference, momenta, share * weight(momenta));
  }
  for (std::size_t i = 0; i < ours.size(); ++i) {
    SCOPED_TRACE(i);
    expectMean(ours[i], reference[i].value(), reference[i].error());
  }
}

double flat(const Momenta& /*momenta*/) {
  return 1;
}

double helicityCosine(const Vector& daughter, const Vector& system, const Vector& other) {
  return dot(unit(toRestFrame(daughter, system, massOf(system)).p),
             unit(toRestFrame(other, system, massOf(system)).p));
}

TEST(PhaseSpace, IsFlatForAnyNumberOfBodies) {
  expectDistribution(421, {-321, 211}, flat);
  expectDistribution(421, {-321, 211, 111}, flat);
  expectDistribution(221, {111, 111, 111}, flat);
  expectDistribution(443, {22, 22, 22}, flat);
  expectDistribution(511, {211, -411, 22, 111}, flat);
  expectDistribution(443, {2212, -2212, 321, -321, 22}, flat);
  expectDistribution(443, std::vector(7, 22), flat);
  expectDistribution(443, {211, -211, 211, -211, 321, -321, 211, -211, 211, -211, 111, 22}, flat);
}

TEST(PhaseSpace, TheDalitzPlotOfMasslessBodiesIsAnEvenTriangle) {
  constexpr int count = 32000;
  constexpr int cells = 4;
  const double half = shipped().at(443).mass / 2;
  int seen[cells][cells] = {};
  for (const Event& event : decayBy(443, {22, 22, 22}, count).events) {
    ++seen[static_cast<int>(cells * momentumOf(event[1]).e / half)]
          [static_cast<int>(cells * momentumOf(event[2]).e / half)];
  }
  for (int i = 0; i < cells; ++i) {
    for (int j = 0; j < cells; ++j) {
      const double expected = std::clamp(i + j - cells + 2, 0, 2) * double{count} / (cells * cells);
      EXPECT_NEAR(seen[i][j], expected, 4.5 * std::sqrt(expected));
    }
  }
}

TEST(PhaseSpace, DaughtersFollowTheirLinesWithinWhatIsAvailable) {
  const Species& rho = shipped().at(113);
  const auto line = [&](double mass) { return 1 / (square(mass - rho.mass) + square(rho.width / 2)); };
  const auto squared = [](double mass) { return mass * mass; };
  for (const int parent : {443, 331}) {
    const double highest = std::min(rho.maxMass, shipped().at(parent).mass);
    const Sample sample = decayBy(parent, {113, 22}, 20000);
    expectMean(meanOf(sample, [](const Event& event) { return square(event[1].mass); }),
               expectation(rho.minMass, highest, line, squared));
  }

  // Two lines that do not both fit at their poles give way alike.
  const double total = shipped().at(10221).mass;
  const auto marginal = [&](double mass) {
    const auto area = [&](double to) { return std::atan(2 * (to - rho.mass) / rho.width); };
    return line(mass) * (area(total - mass) - area(rho.minMass));
  };
  const Sample sample = decayBy(10221, {113, 113}, 20000);
  for (const int row : {1, 2}) {
    expectMean(meanOf(sample, [&](const Event& event) { return square(event[row].mass); }),
               expectation(rho.minMass, total - rho.minMass, marginal, squared));
  }
}

TEST(MatrixElements, LeptonsHaveMichelsSpectrum) {
  for (const int sign : {1, -1}) {
    const Sample sample = decayBy(sign * 15, {sign * 16, sign * 11, sign * -12}, 30000);
    const auto share = [&](int row, int power) {
      return meanOf(sample, [=](const Event& event) {
        return std::pow(2 * momentumOf(event[row]).e / event[0].mass, power);
      });
    };
    // The moments of 2 x^2 (3 - 2 x), and of 12 x^2 (1 - x) for the electron's neutrino.
    expectMean(share(2, 1), 0.7);
    expectMean(share(2, 2), 8.0 / 15);
    expectMean(share(1, 1), 0.7);
    expectMean(share(3, 1), 0.6);
  }
  expectDistribution(13, {11, -12, 14}, flat, {.matrixElements = false});
}

TEST(MatrixElements, SemileptonicDecaysFollowTheirQuarks) {
  const auto vMinusA = [](int odd, int other) -> Weight {
    return [=](const Momenta& p) {
      Vector rest{};
      for (std::size_t i = 2; i < p.size(); ++i) {
        rest = rest + p[i];
      }
      return p[odd].e * dot(p[other], rest);
    };
  };
  expectDistribution(5122, {15, -16, 4122}, vMinusA(1, 0));
  expectDistribution(-4122, {13, -14, -3122}, vMinusA(0, 1));
  expectDistribution(521, {-11, 12, -411, 211}, vMinusA(1, 0));
  expectDistribution(411, {-11, 12, -321, 211}, vMinusA(0, 1));
}

TEST(MatrixElements, AScalarGoesToAScalarAndLeptonsInAPWave) {
  const Sample sample = decayBy(421, {-11, 12, -321}, 20000);
  const double parent = shipped().at(421).mass;
  const double kaon = shipped().at(321).mass;
  const auto pair = [](const Event& event) { return momentumOf(event[1]) + momentumOf(event[2]); };
  const auto cubed = [&](double s) { return std::pow(twoBodyMomentum(parent, kaon, std::sqrt(s)), 3); };
  expectMean(meanOf(sample, [&](const Event& event) { return square(massOf(pair(event))); }),
             expectation(0, square(parent - kaon), cubed, [](double s) { return s; }));
  expectMean(meanOf(sample,
                    [&](const Event& event) {
                      return square(helicityCosine(momentumOf(event[1]), pair(event), momentumOf(event[3])));
                    }),
             0.2);
}

TEST(MatrixElements, PartonicLeptonsAreHardFromBottomAndSoftFromCharm) {
  const auto asymmetry = [](int parent, const std::vector<int>& products, bool matrixElements) {
    return meanOf(decayBy(parent, products, 5000, {.matrixElements = matrixElements}),
                  [](const Event& event) { return momentumOf(event[1]).e - momentumOf(event[2]).e; });
  };
  const Mean bottom = asymmetry(521, {-11, 12, -2, 2}, true);
  // A light quark's Michel spectra, 0.7 and 0.6 of half the b's mass; its own mass takes off a few percent.
  expectMean(bottom, 0.1 * (shipped().at(521).mass - ClusterConfig{}.masses.light) / 2, 0.002);
  const Mean charm = asymmetry(421, {-11, 12, 1, -2}, true);
  EXPECT_LT(charm.value(), -6 * charm.error());
  expectMean(asymmetry(521, {-11, 12, -2, 2}, false), 0);
}

TEST(MatrixElements, TheOmegasPionsShunTheEdgeOfTheDalitzPlot) {
  expectDistribution(223, {211, -211, 111},
                     [](const Momenta& p) { return square(length(cross(p[0].p, p[1].p))); });
}

TEST(MatrixElements, TheTausHadronsHaveTheWeightOfTheLeptonTensor) {
  const Weight tensor = [](const Momenta& p) {
    const double y = 1 - 2 * p[0].e / shipped().at(15).mass;
    return (1 - y) * (1 + 2 * y);
  };
  expectDistribution(15, {16, -211, 111}, tensor);
  expectDistribution(-15, {-16, 211, 211, -211, 111}, tensor);

  const Species& a1 = shipped().at(20213);
  const double tau = shipped().at(15).mass;
  const auto line = [&](double mass) {
    const double y = square(mass / tau);
    return square(1 - y) * (1 + 2 * y) / (square(mass - a1.mass) + square(a1.width / 2));
  };
  expectMean(meanOf(decayBy(15, {-20213, 16}, 10000), [](const Event& event) { return event[1].mass; }),
             expectation(a1.minMass, std::min(a1.maxMass, tau), line, [](double mass) { return mass; }));
}

TEST(MatrixElements, DalitzPairsFollowKrollAndWada) {
  for (const auto& [code, third, lepton] :
       {std::tuple{111, 22, 11}, {221, 22, 13}, {331, 22, 11}, {223, 111, 13}}) {
    SCOPED_TRACE(code);
    const double parent = shipped().at(code).mass;
    const double other = shipped().at(third).mass;
    const double mass = shipped().at(lepton).mass;
    // In the logarithm of the pair's mass.
    const auto density = [&](double logMass) {
      const double s = std::exp(2 * logMass);
      const double kallen = square(parent * parent - s - other * other) - 4 * s * other * other;
      return std::pow(kallen, 1.5) * (1 + 2 * mass * mass / s) * std::sqrt(1 - 4 * mass * mass / s) /
             (square(s - 0.775 * 0.775) + square(0.775 * 0.149));
    };
    const auto expected = [&](const std::function<double(double)>& quantity) {
      return expectation(std::log(2 * mass), std::log(parent - other), density, quantity);
    };
    const Sample sample = decayBy(code, {lepton, third, -lepton}, 20000);
    const auto pair = [](const Event& event) { return momentumOf(event[1]) + momentumOf(event[3]); };
    expectMean(meanOf(sample, [&](const Event& event) { return std::log(massOf(pair(event))); }),
               expected([](double logMass) { return logMass; }));
    expectMean(meanOf(sample, [&](const Event& event) { return massOf(pair(event)); }),
               expected([](double logMass) { return std::exp(logMass); }));
    // 1 + cos^2 + r sin^2 has the mean square (4 + r) / (10 + 5 r).
    expectMean(
        meanOf(sample,
               [&](const Event& event) {
                 return square(helicityCosine(momentumOf(event[1]), pair(event), momentumOf(event[2])));
               }),
        expected([&](double logMass) {
          const double r = 4 * mass * mass * std::exp(-2 * logMass);
          return (4 + r) / (10 + 5 * r);
        }));
  }
}

TEST(MatrixElements, AVectorBetweenScalarsShowsItsHelicity) {
  const auto meanSquare = [](const ParticleTable& table, int parent, int lightest,
                             const DecayConfig& config) {
    Mean mean;
    for (const Event& event : decayCopies(table, particle(parent, 30, -4, 7), 20000, config).events) {
      if (event.size() == 5 && std::abs(event[3].pdgId) == lightest) {
        mean.add(square(helicityCosine(momentumOf(event[3]), momentumOf(event[1]), momentumOf(event[0]))));
      }
    }
    return mean;
  };
  const ParticleTable toPhi = forcing(431, {333, 211});
  expectMean(meanSquare(toPhi, 431, 321, {}), 0.6);
  expectMean(meanSquare(toPhi, 431, 321, {.matrixElements = false}), 1.0 / 3);
  expectMean(meanSquare(forcing(521, {443, 321}), 521, 13, {}), 0.2);
}

}  // namespace
}  // namespace bt
