// The filter's steps, on random tracks, against textbook formulae in double precision.

#include "Core/Tracking/detail/Kalman.h"

#include <gtest/gtest.h>

#include <array>
#include <complex>
#include <random>

#include "Core/Tracking/detail/DetectorTables.h"

namespace bt::detail {
namespace {

using Five = std::array<double, 5>;
using Plane = std::complex<double>;

constexpr float bending = -1.14e-3F;  // 3.8 T
constexpr int trials = 2000;

class Kalman : public testing::Test {
protected:
  float uniform(float low, float high) { return std::uniform_real_distribution<float>{low, high}(engine_); }

  /// Going outwards, with pT from 0.2 GeV to 1 TeV.
  HelixPoint<float> randomPoint() {
    const float where = uniform(-3.2F, 3.2F);
    const float radius = uniform(30, 300);
    const float phi = where + uniform(-0.6F, 0.6F);
    return {radius * std::cos(where),
            radius * std::sin(where),
            uniform(-200, 200),
            std::cos(phi),
            std::sin(phi),
            uniform(-4, 4),
            std::copysign(std::exp(uniform(-6.9F, 1.6F)), uniform(-1, 1))};
  }

  Ldl<float, 5> randomCovariance() {
    const std::array<float, 5> scale{0.1F, 1, 1e-3F, 1e-2F, 0.02F};
    Ldl<float, 5> factors{};
    for (int i = 0; i < 5; ++i) {
      factors.diagonal(i) = square(scale[i] * uniform(0.2F, 3));
      for (int j = 0; j < i; ++j) {
        factors.lower(i, j) = uniform(-1, 1) * scale[i] / scale[j];
      }
    }
    return factors;
  }

private:
  std::mt19937 engine_{1};
};

Plane directionOf(const HelixPoint<float>& point) {
  return std::polar(1.0, std::atan2(double{point.sinPhi}, double{point.cosPhi}));
}

/// The parameters, on the plane of `to`, of the exact helix that has the parameters `shift` at `from`.
Five exactParameters(const HelixPoint<float>& from, const Five& shift, const HelixPoint<float>& to,
                     double path) {
  const Plane i{0, 1};
  const Plane start = Plane{from.x, from.y} + i * directionOf(from) * shift[0];
  const Plane direction = directionOf(from) * std::polar(1.0, shift[2]);
  const double curvature = double{bending} * (from.qOverPt + shift[4]);
  Plane offset;
  double turn = 0;
  for (int newton = 0; newton < 8; ++newton) {
    path -= newton == 0 ? 0 : offset.real();
    turn = curvature * path;
    const Plane position =
        start + direction * std::polar(1.0, turn / 2) * (2 * std::sin(turn / 2) / curvature);
    offset = (position - Plane{to.x, to.y}) / directionOf(to);
  }
  return {offset.imag(), from.z + shift[1] + (from.cotTheta + shift[3]) * path - to.z,
          std::arg(direction * std::polar(1.0, turn) / directionOf(to)), shift[3], shift[4]};
}

TEST_F(Kalman, AdvanceFollowsTheExactHelixForUpToHalfATurn) {
  for (int trial = 0; trial < trials; ++trial) {
    const HelixPoint<float> start = randomPoint();
    const float path = uniform(-540, 540);
    HelixPoint<float> end = start;
    advance(end, bending, path);
    const Five miss = exactParameters(start, {}, end, path);
    // A few roundings of a coordinate of up to 2 m.
    EXPECT_NEAR(miss[0], 0, 5e-4);
    EXPECT_NEAR(miss[1], 0, 2e-3);
    EXPECT_NEAR(miss[2], 0, 3e-6);
  }
}

TEST_F(Kalman, JacobianIsTheDerivativeOfTheExactHelix) {
  for (int trial = 0; trial < trials; ++trial) {
    const HelixPoint<float> start = randomPoint();
    const float path = uniform(-400, 400);
    HelixPoint<float> end = start;
    const auto jacobian = advance(end, bending, path);
    for (int column = 0; column < 5; ++column) {
      constexpr double step = 1e-5;
      Five up{};
      Five down{};
      up[column] = step;
      down[column] = -step;
      const Five above = exactParameters(start, up, end, path);
      const Five below = exactParameters(start, down, end, path);
      for (int row = 0; row < 5; ++row) {
        const double derivative = (above[row] - below[row]) / (2 * step);
        const double scale = row < 2 && column >= 2 ? 400 : 1;
        ASSERT_NEAR(jacobian.has(row, column) ? jacobian(row, column) : 0, derivative, 2e-5 * scale)
            << row << ", " << column;
      }
    }
  }
}

TEST_F(Kalman, PathsEndOnTheirSurfacesGoingOutwards) {
  int reached = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const HelixPoint<float> start = randomPoint();
    const float curvature = bending * start.qOverPt;
    const float radius = uniform(30, 700);
    const float path = pathToCylinder(start, curvature, radius);
    const Plane centre = Plane{start.x, start.y} + Plane{0, 1} * directionOf(start) / double{curvature};
    const double nearest = std::abs(std::abs(centre) - 1 / std::abs(curvature));
    const double farthest = std::abs(centre) + 1 / std::abs(curvature);
    if (radius < nearest - 1 || radius > farthest + 1) {
      EXPECT_TRUE(std::isnan(path));
    } else if (radius > nearest + 1 && radius < farthest - 1) {
      ++reached;
      HelixPoint<float> end = start;
      advance(end, bending, path);
      EXPECT_NEAR(std::hypot(end.x, end.y), radius, 2e-3);
      EXPECT_GT(end.along(end.x, end.y), 0);
      EXPECT_NEAR(pathToNearest(start, curvature, end.x, end.y), path, 0.02);
    }
  }
  EXPECT_GT(reached, trials / 2);
}

TEST_F(Kalman, PredictionWithoutMaterialIsTheSimilarityTransform) {
  for (int trial = 0; trial < trials; ++trial) {
    TrackState<float> state{randomPoint(), randomCovariance()};
    const float path = uniform(-200, 200);
    HelixPoint<float> point = state.point;
    const auto expected = similarity(advance(point, bending, path), expand(state.covariance));
    float momentum = momentumOf(state.point);
    predict(state, {bending, path}, {true, 0, 0}, {}, momentum, 1);
    const auto predicted = expand(state.covariance);
    for (int i = 0; i < 5; ++i) {
      for (int j = 0; j <= i; ++j) {
        ASSERT_NEAR(predicted(i, j), expected(i, j), 1e-4 * std::sqrt(expected(i, i) * expected(j, j)));
      }
    }
  }
}

TEST_F(Kalman, UpdateIsTheGainFormula) {
  for (int trial = 0; trial < trials; ++trial) {
    const TrackState<float> before{randomPoint(), randomCovariance()};
    const Residual<float> hit{{{uniform(-0.3F, 0.3F), uniform(-3, 3)}}, {{0.01F, uniform(-0.09F, 0.09F), 1}}};
    TrackState<float> after = before;
    const float chi2 = update(after, hit);

    const auto c = expand(before.covariance);
    const double s00 = double{c(0, 0)} + hit.covariance(0, 0);
    const double s10 = double{c(1, 0)} + hit.covariance(1, 0);
    const double s11 = double{c(1, 1)} + hit.covariance(1, 1);
    const auto weigh = [&](double a0, double a1, double b0, double b1) {  // a^T S^-1 b
      return (a0 * b0 * s11 - (a0 * b1 + a1 * b0) * s10 + a1 * b1 * s00) / (s00 * s11 - s10 * s10);
    };
    EXPECT_NEAR(chi2, weigh(hit.value[0], hit.value[1], hit.value[0], hit.value[1]), 1e-4 * (1 + chi2));
    const Five shift{
        before.point.across(after.point.x - before.point.x, after.point.y - before.point.y),
        after.point.z - before.point.z, std::arg(directionOf(after.point) / directionOf(before.point)),
        after.point.cotTheta - before.point.cotTheta, after.point.qOverPt - before.point.qOverPt};
    const auto updated = expand(after.covariance);
    for (int i = 0; i < 5; ++i) {
      ASSERT_NEAR(shift[i], weigh(c(i, 0), c(i, 1), hit.value[0], hit.value[1]), 2e-3 * std::sqrt(c(i, i)));
      for (int j = 0; j <= i; ++j) {
        ASSERT_NEAR(updated(i, j), c(i, j) - weigh(c(i, 0), c(i, 1), c(j, 0), c(j, 1)),
                    1e-4 * std::sqrt(c(i, i) * c(j, j)));
      }
    }
  }
}

TEST_F(Kalman, UpdateKeepsItsDigitsWhenTheHitIsAMillionTimesFinerThanTheState) {
  TrackState<float> state{randomPoint(), randomCovariance()};
  state.covariance.diagonal(0) = 1e8F;
  update(state, Residual<float>{{{5, 0}}, {{1e-4F, 0, 1}}});
  EXPECT_TRUE(isSound(state));
  EXPECT_NEAR(state.covariance.diagonal(0), 1e-4, 2e-6);
}

TEST_F(Kalman, AStepEndsOnATiltedPlaneAndCrossesItAtItsOwnAngle) {
  const FieldView field{{.central = 3.8F}};
  for (int trial = 0; trial < trials; ++trial) {
    TrackState<float> state{randomPoint(), randomCovariance()};
    HelixPoint<float> end = state.point;
    advance(end, bendingIn(3.8F), uniform(20, 100));
    // A plane whose normal dips 0.5 less than the track, and a strip's middle 12 mm up its slope.
    const float dip = std::atan(end.cotTheta) - 0.5F;
    const Surface<float> plane{
        true,         0.02F, 0, false, true, true, std::cos(dip) * end.cosPhi, std::cos(dip) * end.sinPhi,
        std::sin(dip)};
    const Hit<float> hit{end.x - 12 * std::sin(dip) * end.cosPhi, end.y - 12 * std::sin(dip) * end.sinPhi,
                         end.z + 12 * std::cos(dip)};
    float momentum = momentumOf(state.point);
    predict(state, stepToHit(state.point, hit, plane, field), plane, {}, momentum, 1);
    ASSERT_NEAR(std::hypot(state.point.x - end.x, state.point.y - end.y), 0, 0.02);
    const float beta = momentum / std::hypot(momentum, 0.13957F);
    const float width = scatteringWidth(momentum, beta, 0.02F / std::cos(0.5F));
    ASSERT_NEAR(std::sqrt(effectOf(plane, state.point, momentum, 1).angleVariance), width, 1e-3 * width);
  }
}

TEST_F(Kalman, AStepInAFieldMapFollowsTheLorentzForce) {
  // Bz = 2 - g z and Br = g r / 2 have no divergence, and the map interpolates them exactly.
  constexpr double gradient = 5e-4;
  Detector detector{.fieldMap = {.zMin = -2000, .zMax = 2000, .rMax = 1000, .zCells = 40, .rCells = 50}};
  for (int cell = 0; cell < 2000; ++cell) {
    const int row = cell / 50;
    detector.fieldMap.cells.push_back({static_cast<float>(2 - gradient * (100 * row - 1950)),
                                       static_cast<float>(gradient / 2 * (20 * (cell % 50) + 10))});
  }
  detector.fieldMap.axisX = 100;
  detector.fieldMap.axisY = -50;
  const DetectorTables tables{detector};
  for (int trial = 0; trial < 200; ++trial) {
    TrackState<float> state{randomPoint(), randomCovariance()};
    state.point.qOverPt = uniform(-1, 1);
    Plane position{state.point.x, state.point.y};
    Plane pt = directionOf(state.point) / std::abs(double{state.point.qOverPt});
    double z = state.point.z;
    double pz = state.point.cotTheta * std::abs(pt);
    const double force = std::copysign(constants::bending, state.point.qOverPt);
    for (int step = 0; step < 10000; ++step) {
      const double time = 0.01 / std::abs(pt);
      const Plane radial = gradient / 2 * (position - Plane{100, -50});
      position += time * pt;
      z += time * pz;
      const double lift = time * force * (std::conj(pt) * radial).imag();
      pt += time * force * Plane{0, 1} * (pz * radial - (2 - gradient * z) * pt);
      pz += lift;
    }
    const Hit<float> hit{static_cast<float>(position.real()), static_cast<float>(position.imag()),
                         static_cast<float>(z)};
    const Surface<float> surface{true, 0, 0};
    float momentum = momentumOf(state.point);
    predict(state, stepToHit(state.point, hit, surface, tables.host().field), surface, {}, momentum, 1);
    // Without the radial field, these would be off by up to 0.01 and 0.02.
    ASSERT_NEAR(std::arg(directionOf(state.point) / pt), 0, 2e-4);
    ASSERT_NEAR(state.point.cotTheta, pz / std::abs(pt), 5e-4);
  }
}

TEST(Material, MinimumIonisationInSiliconIsThePublishedValue) {
  constexpr double xi = 0.5 * 0.307075e-3 * 0.49848;  // of 1 g/cm^2
  constexpr double muonMass = 0.10566;
  // 1.664 MeV cm^2/g. Below beta gamma = 9 the density effect is left out, which adds 2%.
  EXPECT_NEAR(meanEnergyLoss(3.5 * muonMass, muonMass, xi), 1.664e-3, 0.05e-3);
  EXPECT_GT(meanEnergyLoss(0.5 * muonMass, muonMass, xi), 5e-3);
}

TEST(Material, ScatteringFollowsHighland) {
  EXPECT_NEAR(scatteringWidth(2.0, 1.0, 1.0), 0.0068, 1e-9);
  EXPECT_NEAR(scatteringWidth(1.0, 1.0, 0.01), 0.00136 * (1 - 0.038 * 4.60517), 1e-8);
  EXPECT_EQ(scatteringWidth(1.0F, 1.0F, 0.0F), 0);
}

}  // namespace
}  // namespace bt::detail
