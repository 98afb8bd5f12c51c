#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <numbers>
#include <random>

#include "../Compute/Devices.h"
#include "Core/Base/Error.h"
#include "Core/Compute/Column.h"
#include "Core/Pdf/AlphaSEquation.h"
#include "Core/Pdf/Pdf.h"

namespace bt {
namespace {

using Numbers = std::vector<double>;
using Shape = std::function<double(double x, double q2)>;

constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();
constexpr double endless = std::numeric_limits<double>::infinity();
constexpr double largest = std::numeric_limits<double>::max();

Numbers geometric(double first, double last, int count) {
  Numbers knots(count, last);
  for (int knot = 0; knot + 1 < count; ++knot) {
    knots[knot] = first * std::pow(last / first, knot / (count - 1.0));
  }
  return knots;
}

/// Each parton is the shape times one more than its row; the anti-b is absent.
PdfGrid gridOf(const Numbers& xKnots, const Numbers& q2Knots, const Shape& shape) {
  PdfGrid grid;
  grid.x = xKnots;
  grid.q2 = q2Knots;
  grid.alphaS = AlphaSTable{{1, 4, 20, 20, 100, 1e4}, {0.5, 0.3, 0.22, 0.21, 0.18, 0.12}};
  for (int row = 1; row < partonRows; ++row) {
    for (const double x : xKnots) {
      for (const double q2 : q2Knots) {
        grid.xf[row].push_back((row + 1) * shape(x, q2));
      }
    }
  }
  return grid;
}

double shapeIn(const Pdf& pdf, double x, double q2) {
  return pdf.density(21, x, q2) / (partonRow(21) + 1);
}

class Draws {
public:
  double between(double low, double high) {
    return low * std::pow(high / low, std::uniform_real_distribution<>{}(engine_));
  }

private:
  std::mt19937_64 engine_{5};
};

/// Uneven knots, some closer than the search's cells; blocks of two, three and five knots; values of both
/// signs.
PdfGrid roughGrid() {
  Draws draws;
  return gridOf({1e-6, 1e-5, 3e-3, 0.1, 0.10001, 0.10002, 0.10003, 0.5, 0.9},
                {1, 2, 2, 7, 20, 20, 90, 1e3, 2e3, 1e6},
                [&](double, double) { return draws.between(0.1, 10) - 0.3; });
}

TEST(Pdf, PassesThroughEveryKnotAndTakesTheUpperBlockAtAThreshold) {
  const PdfGrid grid = roughGrid();
  const Pdf pdf{grid};
  for (std::size_t x = 0; x < grid.x.size(); ++x) {
    for (std::size_t q = 0; q < grid.q2.size(); ++q) {
      const bool endsBlock = q + 1 < grid.q2.size() && grid.q2[q + 1] == grid.q2[q];
      const double q2 = endsBlock ? std::nextafter(grid.q2[q], 0) : grid.q2[q];
      for (const int parton : {-4, -3, -2, -1, 21, 1, 2, 3, 4, 5}) {
        EXPECT_NEAR(pdf.density(parton, grid.x[x], q2), grid.xf[partonRow(parton)][x * grid.q2.size() + q],
                    endsBlock ? 1e-12 : 0);
      }
    }
  }
}

TEST(Pdf, IsExactForBilinearShapesOnAnyKnots) {
  const PdfGrid knots = roughGrid();
  for (const bool logarithmic : {true, false}) {
    const auto shape = [&](double x, double q2) {
      return logarithmic ? (1 - std::log(x)) * (2 + std::log(q2)) : (1 + x) * (2 + q2);
    };
    PdfGrid grid = gridOf(knots.x, knots.q2, shape);
    grid.logarithmic = logarithmic;
    const Pdf pdf{grid};
    Draws draws;
    for (int point = 0; point < 2000; ++point) {
      const double x = point % 2 == 0 ? draws.between(1e-6, 0.9) : draws.between(0.09999, 0.10004);
      const double q2 = draws.between(1, 1e6);
      ASSERT_NEAR(shapeIn(pdf, x, q2) / shape(x, q2), 1, 1e-9) << x << " " << q2;
    }
  }
}

// Central differences give a parabola's slope on even knots.
TEST(Pdf, IsExactForParabolasAwayFromTheEdgesOfEvenKnots) {
  const auto shape = [](double x, double q2) { return std::pow(std::log(x) * std::log(q2), 2); };
  const Pdf pdf{gridOf(geometric(1e-6, 1, 7), geometric(1, 1e6, 7), shape)};
  Draws draws;
  for (int point = 0; point < 500; ++point) {
    const double x = draws.between(1e-5, 0.1);
    const double q2 = draws.between(10, 1e5);
    ASSERT_NEAR(shapeIn(pdf, x, q2) / shape(x, q2), 1, 1e-12);
  }
}

TEST(Pdf, IsBilinearInABlockOfTwoKnotsOrWhenAsked) {
  PdfGrid grid = roughGrid();
  const auto expectMeanOfCorners = [&](double low, double high) {
    const Pdf pdf{grid};
    const double below = std::nextafter(high, 0);
    EXPECT_NEAR(4 * shapeIn(pdf, std::sqrt(3e-3 * 0.1), std::sqrt(low * high)),
                shapeIn(pdf, 3e-3, low) + shapeIn(pdf, 3e-3, below) + shapeIn(pdf, 0.1, low) +
                    shapeIn(pdf, 0.1, below),
                1e-12);
  };
  expectMeanOfCorners(1, 2);
  grid.cubic = false;
  expectMeanOfCorners(90, 1e3);
}

TEST(Pdf, ContinuesPowersToSmallXAndHighScales) {
  const auto shape = [](double x, double q2) { return std::pow(x, -0.3) * std::pow(q2, 0.1); };
  const Pdf pdf{gridOf(geometric(1e-6, 1, 7), geometric(1, 1e6, 7), shape)};
  for (const auto& [x, q2] : {std::pair{1e-9, 100.0}, {0.01, 1e9}, {1e-9, 1e9}}) {
    EXPECT_NEAR(shapeIn(pdf, x, q2) / shape(x, q2), 1, 1e-12);
  }
  const auto negative = [](double x, double q2) { return std::log(x) * (1 + std::log(q2)); };
  const Pdf linear{gridOf(geometric(1e-6, 1, 7), geometric(1, 1e6, 7), negative)};
  EXPECT_NEAR(shapeIn(linear, 1e-9, 1e9) / negative(1e-9, 1e9), 1, 1e-12);
}

TEST(Pdf, TakesRepeatedKnotsAtTheEdges) {
  const auto shape = [](double x, double q2) { return std::pow(x, -0.3) * std::pow(q2, 0.1); };
  const Pdf plain{gridOf({1e-6, 1e-4, 0.01, 1}, {1, 10, 100}, shape)};
  const Pdf repeated{gridOf({1e-6, 1e-6, 1e-4, 0.01, 1, 1}, {1, 1, 10, 100, 100}, shape)};
  for (const double x : {1e-7, 1e-6, 1e-5, 0.5, 1.0}) {
    for (const double q2 : {0.5, 1.0, 50.0, 1e3}) {
      EXPECT_NEAR(shapeIn(repeated, x, q2) / shapeIn(plain, x, q2), 1, 1e-12) << x << " " << q2;
    }
  }
}

TEST(Pdf, VanishesSmoothlyBelowTheFirstScale) {
  const auto shape = [](double, double q2) { return 2 + std::log(q2); };
  const Pdf pdf{gridOf(geometric(1e-6, 1, 7), geometric(1, 1e6, 7), shape)};
  EXPECT_NEAR(shapeIn(pdf, 0.01, 0.999), shape(0.01, 0.999), 1e-5);  // the slope is from a step of 1%
  EXPECT_NEAR(shapeIn(pdf, 0.01, 1e-8), 2e-8, 1e-14);
  EXPECT_EQ(shapeIn(pdf, 0.01, 0), 0);
}

TEST(Pdf, CanStayAtTheNearestEdge) {
  PdfGrid grid = roughGrid();
  grid.extrapolation = PdfGrid::Extrapolation::nearest;
  const Pdf pdf{grid};
  EXPECT_EQ(shapeIn(pdf, 1e-9, 0.1), shapeIn(pdf, 1e-6, 1));
  EXPECT_EQ(shapeIn(pdf, 0.95, 1e9), shapeIn(pdf, 0.9, 1e6));
}

TEST(Pdf, IsZeroWhereNothingIsDefinedAndOtherwiseAtLeastTheLowestValue) {
  PdfGrid grid = gridOf({1e-3, 0.1, 0.9}, {1, 10}, [](double, double) { return -1; });
  grid.lowestValue = 1e-10;
  const Pdf pdf{grid};
  EXPECT_EQ(pdf.density(2, 0.5, 3), 1e-10);
  EXPECT_EQ(pdf.density(2, 1e-5, 30), 1e-10);
  for (const int absent : {-5, 6, -6, 22, 11}) {
    EXPECT_EQ(pdf.density(absent, 0.5, 3), 0);
  }
  for (const double x : {0.91, 1.0, 2.0, 0.0, -1.0, notANumber, endless}) {
    EXPECT_EQ(pdf.density(2, x, 3), 0) << x;
  }
  for (const double q2 : {-1.0, notANumber, endless}) {
    EXPECT_EQ(pdf.density(2, 0.5, q2), 0) << q2;
  }
}

bool sameBits(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b) ||
         (std::isnan(a) && std::isnan(b));
}

void expectHostBits(const Pdf& pdf, const Numbers& x, const Numbers& q2, const Numbers& xf) {
  for (int row = 0; row < partonRows; ++row) {
    for (std::size_t point = 0; point < x.size(); ++point) {
      ASSERT_PRED2(sameBits, xf[row * x.size() + point], pdf.density(row - 5, x[point], q2[point]))
          << "row " << row << " x " << x[point] << " q2 " << q2[point];
    }
  }
}

TEST(Pdf, EveryBackendAndAFixedScaleGiveTheHostsBits) {
  PdfGrid grid = roughGrid();
  Numbers x{notANumber, 0, 2, 0.9, 1e-6, 0.1, 0.1, 0.1, 5e-324};
  Numbers q2{3, 3, 3, 1e6, 1, notANumber, 0, endless, 3};
  Draws draws;
  while (x.size() < 403) {
    x.push_back(x.size() % 5 == 0 ? draws.between(0.09999, 0.10004) : draws.between(3e-7, 1));
    q2.push_back(draws.between(0.5, 2e6));
  }
  const int count = static_cast<int>(x.size());
  for (const bool series : {false, true}) {
    if (series) {
      grid.alphaS = AlphaSSeries{4, {{0, 3, 0.8}, {2, 4, 0.3}, {20, 5, 0.2}}};
      grid.lowestValue = 0;
    }
    const Pdf pdf{grid};
    for (const Device& device : everyDevice()) {
      SCOPED_TRACE(labelOf(device));
      Queue queue{device};
      const auto xs = queue.upload(x);
      const auto scales = queue.upload(q2);
      auto xf = queue.allocate<double>(std::int64_t{partonRows} * count);
      pdf.densities(queue, xs.span(), scales.span(), xf.span());
      expectHostBits(pdf, x, q2, queue.download(xf.span()));
      for (const double scale : {0.5, 1.5, 20.0, 500.0, 1e7}) {
        const PdfAtScale fixed{pdf, scale};
        fixed.densities(queue, xs.span(), xf.span());
        expectHostBits(pdf, x, Numbers(count, scale), queue.download(xf.span()));
      }
      pdf.alphaS(queue, scales.span(), xf.span().first(count));
      const Numbers couplings = queue.download(xf.span().first(count));
      for (int point = 0; point < count; ++point) {
        ASSERT_PRED2(sameBits, couplings[point], pdf.alphaS(q2[point])) << q2[point];
      }
    }
  }
}

TEST(Pdf, TablesGoToADeviceOnce) {
  const Pdf pdf{roughGrid()};
  const Device device{{.backend = "emulated"}};
  Queue queue{device};
  const auto half = queue.upload(Numbers{0.5});
  auto xf = queue.allocate<double>(partonRows);
  pdf.densities(queue, half.span(), half.span(), xf.span());
  const auto copies = queue.statistics().copies;
  pdf.densities(queue, half.span(), half.span(), xf.span());
  pdf.densities(queue, {}, {}, {});
  EXPECT_EQ(queue.statistics().copies, copies);
  queue.finish();
}

TEST(Pdf, RefusesABrokenGridAndFingerprintsEveryChange) {
  using Change = std::function<void(PdfGrid&)>;
  const auto changed = [](const Change& change) {
    PdfGrid grid = roughGrid();
    change(grid);
    EXPECT_NE(fingerprint(grid), fingerprint(roughGrid()));
    return grid;
  };
  for (const Change& fault : std::vector<Change>{
           [](PdfGrid& grid) { grid.x[0] = 0; },
           [](PdfGrid& grid) { grid.x[2] = notANumber; },
           [](PdfGrid& grid) { grid.q2[3] = 1.5; },
           [](PdfGrid& grid) { grid.xf[3].pop_back(); },
           [](PdfGrid& grid) { std::get<AlphaSTable>(grid.alphaS).values.pop_back(); },
           [](PdfGrid& grid) { grid.alphaS = AlphaSSeries{}; },
       }) {
    EXPECT_THROW(Pdf{changed(fault)}, InputError);
  }
  changed([](PdfGrid& grid) { grid.xf[10][7] = std::nextafter(grid.xf[10][7], 0); });
  changed([](PdfGrid& grid) { std::swap(grid.xf[0], grid.xf[1]); });
  changed([](PdfGrid& grid) { grid.lowestValue = 0; });
  changed([](PdfGrid& grid) { grid.cubic = false; });
  EXPECT_EQ(fingerprint(roughGrid()), fingerprint(roughGrid()));
}

Pdf withCoupling(const std::variant<AlphaSTable, AlphaSSeries>& coupling) {
  PdfGrid grid = roughGrid();
  grid.alphaS = coupling;
  return Pdf{grid};
}

TEST(AlphaS, TableJumpsAtThresholdsAndIsAPowerBelowAndConstantAbove) {
  const Pdf pdf{roughGrid()};
  EXPECT_EQ(pdf.alphaS(4), 0.3);
  EXPECT_NEAR(pdf.alphaS(std::nextafter(20.0, 0)), 0.22, 1e-15);
  EXPECT_EQ(pdf.alphaS(20), 0.21);
  EXPECT_NEAR(pdf.alphaS(0.25), 0.5 * 0.5 / 0.3, 1e-15);
  EXPECT_EQ(pdf.alphaS(1e9), 0.12);
}

AlphaSEquation equationOf(int loops) {
  AlphaSEquation equation;
  equation.loops = loops;
  equation.masses = equation.thresholds = {0, 0, 0, 1.3, 4.7, 173};
  equation.flavours = 6;
  return equation;
}

TEST(AlphaS, OneLoopEquationHasItsClosedForm) {
  const Pdf pdf = withCoupling(solve(equationOf(1)));
  const auto run = [](int flavours, double from, double to) {
    return (33 - 2 * flavours) / (6 * std::numbers::pi) * std::log(to / from);
  };
  // The solver stops up to 0.001 GeV^2 from a knot, and passes the top's threshold by up to 2 GeV^2.
  EXPECT_NEAR(1 / pdf.alphaS(30 * 30), 1 / 0.118 + run(5, 91.1876, 30), 1e-6);
  EXPECT_NEAR(1 / pdf.alphaS(3 * 3), 1 / 0.118 + run(5, 91.1876, 4.7) + run(4, 4.7, 3), 1e-4);
  EXPECT_NEAR(1 / pdf.alphaS(800 * 800), 1 / 0.118 + run(5, 91.1876, 173) + run(6, 173, 800), 1e-5);
  EXPECT_EQ(pdf.alphaS(0.1 * 0.1), largest);
}

// The matching takes the running mass at the threshold, which is found here at leading order.
TEST(AlphaS, MatchingMakesUpForAMovedThreshold) {
  const Pdf plain = withCoupling(solve(equationOf(3)));
  for (const auto& [quark, scale] : {std::pair{4, 3.0}, {5, 800.0}}) {
    AlphaSEquation moved = equationOf(3);
    const double mass = moved.masses[quark];
    moved.thresholds[quark] = 2 * mass;
    moved.masses[quark] *= std::pow(plain.alphaS(4 * mass * mass) / plain.alphaS(mass * mass), 12.0 / 23);
    const double jump = plain.alphaS(4 * mass * mass) / std::numbers::pi * std::log(4.0) / 6;
    EXPECT_NEAR(withCoupling(solve(moved)).alphaS(scale * scale) / plain.alphaS(scale * scale), 1, jump / 20);
  }
}

// The first neglected term is of the order of (log L / L)^loops / 20, with L = log(Q^2 / Lambda^2) = 12.
TEST(AlphaS, SeriesSolvesTheEquationToItsOrder) {
  for (const auto& [loops, tolerance] : {std::pair{1, 1e-8}, {2, 2e-3}, {3, 3e-4}, {4, 1e-4}}) {
    const Pdf series = withCoupling(AlphaSSeries{loops, {{0, 5, 0.2}}});
    AlphaSEquation equation = equationOf(loops);
    equation.flavours = 5;
    equation.referenceValue = series.alphaS(91.1876 * 91.1876);
    EXPECT_NEAR(withCoupling(solve(equation)).alphaS(800 * 800) / series.alphaS(800 * 800), 1, tolerance);
    EXPECT_EQ(series.alphaS(0.03), largest);
  }
}

}  // namespace
}  // namespace bt
