// Squared matrix elements beside MadGraph's and beside closed formulae.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <complex>
#include <fstream>
#include <numbers>
#include <numeric>
#include <sstream>

#include "Core/Amplitude/detail/Program.h"
#include "Core/Base/Error.h"
#include "Core/Process/Process.h"
#include "Evaluation.h"

namespace bt {
namespace {

class MatrixElementValues : public testing::Test, protected Evaluator {
protected:
  /// `formula` takes a point and gives the averaged square for g_s = 1.
  template <class Formula>
  void expectFormula(const Ids& ids, Formula formula, const StandardModel& model = {}) const {
    const Points points = pointsFor(ids, 9, model);
    const std::vector<double> values = squared(MatrixElement{model, ids}, points);
    for (std::size_t point = 0; point < points.size(); ++point) {
      EXPECT_NEAR(values[point] / formula(points[point]), 1, 1e-10) << testing::PrintToString(ids);
    }
  }

  /// The formula takes s, t = (p1 - p3)^2 and u.
  template <class Formula>
  void expectMandelstam(const Ids& ids, Formula formula, const StandardModel& model = {}) const {
    const auto squareOf = [](const Momentum& p) { return dot(p, p); };
    expectFormula(
        ids,
        [&](const Point& p) {
          return formula(squareOf(p[0] + p[1]), squareOf(p[0] - p[2]), squareOf(p[0] - p[3]));
        },
        model);
  }
};

TEST_F(MatrixElementValues, AgreeWithMadGraph) {
  const char* shared = std::getenv("BT_SHARED_DIR");  // NOLINT(concurrency-mt-unsafe)
  const std::string folder = std::string{shared != nullptr ? shared : ""} + "/reference/me/points/";
  std::ifstream index{folder + "index.csv"};
  std::string entry;
  if (!std::getline(index, entry)) {
    GTEST_SKIP() << "no reference points in " << folder;
  }
  int compared = 0;
  while (std::getline(index, entry)) {
    const Ids ids = parseSubprocess(entry.substr(entry.find(',') + 1));
    const MatrixElement element{{}, ids};
    std::ifstream table{folder + entry.substr(0, entry.find(','))};
    std::string row;
    for (std::getline(table, row); std::getline(table, row); ++compared) {
      std::ranges::replace(row, ',', ' ');
      std::istringstream numbers{row};
      Point point(ids.size());
      for (Momentum& momentum : point) {
        numbers >> momentum.e >> momentum.p.x >> momentum.p.y >> momentum.p.z;
      }
      double expected = 0;
      numbers >> expected;
      const double couplings = std::pow(4 * std::numbers::pi * 0.118, element.strongOrder());
      EXPECT_NEAR(couplings * squared(element, {point})[0] / expected, 1, 1e-9) << entry;
    }
  }
  EXPECT_GT(compared, 0);
}

TEST_F(MatrixElementValues, MasslessPairsScatterAsInTheTextbooks) {
  expectMandelstam({2, 1, 2, 1},
                   [](double s, double t, double u) { return 4 * (s * s + u * u) / (9 * t * t); });
  expectMandelstam({2, 2, 2, 2}, [](double s, double t, double u) {
    return (4 * ((s * s + u * u) / (t * t) + (s * s + t * t) / (u * u)) / 9 - 8 * s * s / (27 * t * u)) / 2;
  });
  expectMandelstam({1, -1, 1, -1}, [](double s, double t, double u) {
    return 4 * ((s * s + u * u) / (t * t) + (u * u + t * t) / (s * s)) / 9 - 8 * u * u / (27 * s * t);
  });
  expectMandelstam({3, 21, 3, 21}, [](double s, double t, double u) {
    return (s * s + u * u) * (1 / (t * t) - 4 / (9 * s * u));
  });
  expectMandelstam({21, 21, 21, 21}, [](double s, double t, double u) {
    return 4.5 * (3 - t * u / (s * s) - s * u / (t * t) - s * t / (u * u)) / 2;
  });
}

TEST_F(MatrixElementValues, TopPairsFollowTheirFormulaeInEitherChannel) {
  const StandardModel model{.topMass = 120};
  const double mass2 = model.topMass * model.topMass;
  const auto fromGluons = [=](double s, double t, double u) {
    const double first = (mass2 - t) / s;
    const double second = (mass2 - u) / s;
    const double rho = 4 * mass2 / s;
    return (1 / (6 * first * second) - 3.0 / 8) *
           (first * first + second * second + rho - rho * rho / (4 * first * second));
  };
  expectMandelstam({21, 21, 6, -6}, fromGluons, model);
  // Crossing a fermion changes the sign; the average goes from 16 x 16 states to 6 x 16.
  expectMandelstam(
      {6, 21, 6, 21}, [&](double s, double t, double u) { return -fromGluons(t, s, u) * 16 / 6; }, model);
  expectMandelstam(
      {2, -2, 6, -6},
      [=](double s, double t, double u) {
        return 4 * (square(mass2 - t) + square(mass2 - u) + 2 * mass2 * s) / (9 * s * s);
      },
      model);
}

TEST_F(MatrixElementValues, PhotonAndZInterfereForEachFlavour) {
  const StandardModel model{.inverseAlpha = 128, .zMass = 250, .zWidth = 30};
  const double sin2 = model.sin2ThetaW();
  struct Fermion {
    int id;
    double charge, isospin;
  };
  for (const Fermion lepton : {Fermion{11, -1, -0.5}, Fermion{15, -1, -0.5}, Fermion{14, 0, 0.5}}) {
    for (const Fermion quark : {Fermion{4, 2.0 / 3, 0.5}, Fermion{5, -1.0 / 3, -0.5}}) {
      const auto formula = [&](double s, double t, double u) {
        const std::complex<double> pole{s - square(model.zMass), model.zMass * model.zWidth};
        double sum = 0;
        for (const int leptonIsLeft : {0, 1}) {
          for (const int quarkIsLeft : {0, 1}) {
            const double couplings = (leptonIsLeft * lepton.isospin - lepton.charge * sin2) *
                                     (quarkIsLeft * quark.isospin - quark.charge * sin2) /
                                     (sin2 * (1 - sin2));
            sum += std::norm(lepton.charge * quark.charge / s + couplings / pole) *
                   square(leptonIsLeft == quarkIsLeft ? u : t);
          }
        }
        return square(4 * std::numbers::pi / model.inverseAlpha) * sum / 3;
      };
      expectMandelstam({quark.id, -quark.id, lepton.id, -lepton.id}, formula, model);
    }
  }
}

TEST_F(MatrixElementValues, WCouplesToLeftHandedLinesAndToTopWithBottom) {
  const StandardModel model;
  const auto exchange = [&](double square) {
    return std::pow(4 * std::numbers::pi / model.inverseAlpha / model.sin2ThetaW(), 2) /
           std::norm(std::complex{square - model.wMass() * model.wMass(), model.wMass() * model.wWidth});
  };
  expectMandelstam({2, -1, -11, 12}, [&](double s, double t, double) { return exchange(s) * t * t / 12; });
  expectMandelstam({11, 2, 12, 1}, [&](double s, double t, double) { return exchange(t) * s * s / 4; });
  expectMandelstam({-11, 12, 6, -5}, [&](double s, double t, double) {
    return exchange(s) * 3 * t * (t - square(model.topMass)) / 4;
  });
}

TEST_F(MatrixElementValues, FiveGluonsFollowTheirFormula) {
  expectFormula({21, 21, 21, 21, 21}, [](const Point& p) {
    double numerators = 0;
    for (int i = 0; i < 5; ++i) {
      for (int j = 0; j < i; ++j) {
        numerators += std::pow(invariant(p, i, j), 4);
      }
    }
    double rings = 0;
    std::array<int, 4> order{1, 2, 3, 4};
    do {
      rings += 1 / (invariant(p, 0, order[0]) * invariant(p, order[0], order[1]) *
                    invariant(p, order[1], order[2]) * invariant(p, order[2], order[3]) *
                    invariant(p, order[3], 0));
    } while (std::ranges::next_permutation(order).found);
    return 2 * 27 * 8 * numerators * rings / (256 * 6);
  });
}

/// The amplitude with the given gluons of negative outgoing helicity, from those with linear polarisations.
std::complex<double> helicityAmplitude(const double* linear, int gluons, unsigned negative) {
  std::complex<double> sum;
  for (unsigned azimuthal = 0; azimuthal < 1U << gluons; ++azimuthal) {
    std::complex<double> term = linear[azimuthal];
    for (int gluon = 0; gluon < gluons; ++gluon) {
      term *=
          (azimuthal >> gluon & 1) == 0 ? 1 : std::complex<double>(0, (negative >> gluon & 1) != 0 ? -1 : 1);
    }
    sum += term;
  }
  return sum / std::pow(2, gluons / 2.0);
}

TEST_F(MatrixElementValues, OrderedGluonsFollowParkeAndTaylor) {
  for (int gluons = 4; gluons <= 7; ++gluons) {
    const Ids ids(gluons, 21);
    const amplitude::Legs legs{ids};
    const amplitude::ColourBasis basis{legs};
    const amplitude::Program program{{}, legs, basis, {.results = amplitude::Results::amplitudes}};
    const Point point = pointsFor(ids, 1)[0];
    Queue queue{device};
    Buffer<double> results = queue.allocate<double>(program.rows());
    program.run(queue, Uploaded{queue, {point}}.momenta(), {}, results);
    const std::vector<double> linear = queue.download(results.span());

    for (std::size_t index = 0; index < basis.primitives().size(); ++index) {
      const amplitude::Ordering& order = basis.primitives()[index].ordering;
      double ring = 1;
      for (int place = 0; place < gluons; ++place) {
        ring *= invariant(point, order[place], order[(place + 1) % gluons]);
      }
      const int first = static_cast<int>(index) % gluons;
      const int second = (first + 1 + static_cast<int>(index) / gluons % (gluons - 1)) % gluons;
      // Each vertex is sqrt(2) times that of the usual colour-ordered rules.
      const double expected = std::pow(2, gluons - 2) * std::pow(invariant(point, first, second), 4) / ring;
      const auto squareFor = [&](unsigned negative) {
        return std::norm(helicityAmplitude(&linear[index << gluons], gluons, negative)) / expected;
      };
      EXPECT_NEAR(squareFor(1U << first | 1U << second), 1, 1e-9) << gluons << " gluons, ordering " << index;
      EXPECT_LT(squareFor(0), 1e-18);
      EXPECT_LT(squareFor(1U << first), 1e-18);
    }
  }
}

TEST_F(MatrixElementValues, BasesAreMinimal) {
  const auto primitives = [](const Ids& ids) {
    return amplitude::ColourBasis{amplitude::Legs{ids}}.primitives().size();
  };
  EXPECT_EQ(primitives(Ids(7, 21)), 120);
  EXPECT_EQ(primitives({21, 21, 6, -6, 21, 21}), 24);
  EXPECT_EQ(primitives({2, 1, -11, 11, 2, 1, 21, 21}), 24 / 2);
  EXPECT_EQ(primitives({2, 1, 6, -6, 2, 1, 21}), 120 / 6);
}

TEST_F(MatrixElementValues, WhatHasNoAmplitudeIsRefusedWithTheCause) {
  const std::vector<std::pair<Ids, std::string>> cases{{{21, 21, 21}, "at least two outgoing"},
                                                       {{21, 21, 21, 25}, "particle 25"},
                                                       {{21, 21, 21, -21}, "particle -21"},
                                                       {{2, -2, 0, 21}, "particle 0"},
                                                       {{2, 21, 1, 21}, "charge or quark flavour"},
                                                       {{2, 21, 21, 21}, "charge or quark flavour"},
                                                       {{2, -1, 11, -12}, "charge or quark flavour"},
                                                       {{2, -3, -11, 12}, "charge or quark flavour"},
                                                       {{2, -2, -11, 13}, "lepton flavour"},
                                                       {{2, -2, 11, 11}, "lepton flavour"},
                                                       {{-11, 11, -13, 13, 1, -1}, "two leptons or none"},
                                                       {{21, 21, -11, 11}, "no quark"},
                                                       {Ids(9, 21), "too much memory"},
                                                       {Ids(400, 21), "too much memory"}};
  for (const auto& [ids, cause] : cases) {
    const auto construct = [&legs = ids] { const MatrixElement element{{}, legs}; };
    EXPECT_THAT(construct, testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace bt
