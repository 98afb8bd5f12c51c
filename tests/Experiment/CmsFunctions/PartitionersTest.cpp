// The partitioners against their rules, on true circles.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <random>

#include "Experiment/Cms/Cms.h"
#include "tests/Experiment/CmsFunctions/RandomRows.h"

namespace bt::test {
namespace {

double reach(const Row& row) {
  return row.centreFrom(0, 0) + row.radius();
}

/// Counted in the seed's direction, after mkFit's five arcs.
double zAt(const Row& row, double radius) {
  const double sense = row.qOverPt > 0 ? -1 : 1;
  const std::complex<double> spoke = std::polar(row.radius(), double{row.phi}) * std::complex{0.0, -sense};
  const std::complex<double> centre = std::complex<double>{row.x, row.y} - spoke;
  double path = 0;
  for (int arc = 0; arc < 5; ++arc) {
    const double gap = radius - std::abs(centre + spoke * std::polar(1.0, sense * path / row.radius()));
    path += gap + std::pow(gap, 3) / (24 * row.radius() * row.radius());
  }
  return (row.z + path * row.cotTheta) * (row.cotTheta > 0 ? 1 : -1);
}

class Partitioners : public CmsFunctions {
protected:
  enum Part { barrel, transition, endcap };

  /// Seeds from 0.1 GeV up, that have come up to 15 cm from the luminous region.
  Partitioners() : rows(3001) {
    std::mt19937 random{40};
    const auto flat = [&](float low, float high) {
      return std::uniform_real_distribution{low, high}(random);
    };
    for (Row& row : rows) {
      row.qOverPt = std::copysign(std::exp(flat(-4, 2.3F)), flat(-1, 1));
      row.cotTheta = std::sinh(flat(-3, 3));
      const float start = flat(-3.14F, 3.14F);
      const float path = flat(30, 150);
      const float halfTurn = std::copysign(path / static_cast<float>(2 * row.radius()), -row.qOverPt);
      row.phi = start + 2 * halfTurn;
      row.x = path * std::sin(halfTurn) / halfTurn * std::cos(start + halfTurn);
      row.y = path * std::sin(halfTurn) / halfTurn * std::sin(start + halfTurn);
      row.z = flat(-100, 100) + path * row.cotTheta;
    }
  }

  /// Around some layers of the +z side or their mirror images, with z counted in the seed's direction.
  Layer box(const Row& row, std::initializer_list<int> layers) const {
    const int discs = detector.layers.size() == 72 ? 27 : 22;
    const bool mirrored = row.cotTheta < 0;
    Layer all{.rMin = 1e9F, .zMin = 1e9F};
    for (const int index : layers) {
      const Layer& layer = detector.layers[index + (mirrored && index > 17 ? discs : 0)];
      all = {.rMin = std::min(all.rMin, layer.rMin),
             .rMax = std::max(all.rMax, layer.rMax),
             .zMin = std::min(all.zMin, mirrored ? -layer.zMax : layer.zMin),
             .zMax = std::max(all.zMax, mirrored ? -layer.zMin : layer.zMax)};
    }
    return all;
  }

  static bool enters(const Row& row, const Layer& cylinder) {
    return reach(row) > cylinder.rMin && zAt(row, cylinder.rMin) < cylinder.zMax;
  }

  static bool meets(const Row& row, const Layer& disc, double face) {
    return reach(row) > disc.rMin && zAt(row, std::min<double>(reach(row), disc.rMax)) > face;
  }

  void expectRule(const std::string& name, const std::function<Part(const Row&)>& partOf) {
    const std::vector<int> regions = apply(catalogs.at<SeedPartitioner>(name).apply, rows);
    for (std::size_t index = 0; index < rows.size(); ++index) {
      ASSERT_EQ(regions[index], 2 + (rows[index].cotTheta > 0 ? 1 : -1) * partOf(rows[index])) << index;
    }
    for (int region = 0; region < 5; ++region) {
      EXPECT_GT(std::ranges::count(regions, region), 50) << region;
    }
  }

  std::vector<Row> rows;
};

TEST_F(Partitioners, Phase1ByExit) {
  const double outer = detector.layers[17].rMax;
  expectRule("phase1:0", [&](const Row& row) {
    const double farthest = std::hypot(row.x, row.y) + 2 * row.radius();
    if (zAt(row, farthest > outer ? outer : reach(row)) < box(row, {27}).zMin) {
      return barrel;
    }
    const auto crosses = [&](const Layer& layer) {
      return farthest > layer.rMin && zAt(row, layer.rMin) > layer.zMin && zAt(row, layer.rMin) < layer.zMax;
    };
    return crosses(box(row, {4})) || crosses(box(row, {10})) ? transition : endcap;
  });
}

TEST_F(Partitioners, Phase1ByCrossings) {
  for (const char* name : {"phase1:1", "phase1:1:debug"}) {
    expectRule(name, [&](const Row& row) {
      if (!enters(row, box(row, {4})) && !enters(row, box(row, {10}))) {
        return endcap;
      }
      return meets(row, box(row, {21, 22}), box(row, {21}).zMin) ||
                     meets(row, box(row, {27, 28}), box(row, {27}).zMin)
                 ? transition
                 : barrel;
    });
  }
}

TEST_F(Partitioners, Phase2ByCrossings) {
  detector = cmsPhase2();
  for (const char* name : {"phase2:1", "phase2:1:debug"}) {
    expectRule(name, [&](const Row& row) {
      if (!enters(row, box(row, {30, 31}))) {
        return endcap;
      }
      return meets(row, box(row, {28, 29}), box(row, {28, 29}).zMin) ? transition : barrel;
    });
  }
}

TEST_F(Partitioners, StraightTracksFromTheOriginGoByEta) {
  rows.assign(5, {.qOverPt = 0, .hits = {}});
  for (int index = 0; const float eta : {-2.4F, -1.3F, 0.0F, 1.3F, 2.4F}) {
    rows[index++].cotTheta = std::sinh(eta);
  }
  for (const char* name : {"phase1:0", "phase1:1"}) {
    EXPECT_EQ(apply(catalogs.at<SeedPartitioner>(name).apply, rows), (std::vector{0, 1, 2, 3, 4})) << name;
  }
}

TEST_F(Partitioners, RefuseAnotherGeometry) {
  const auto refuses = testing::ThrowsMessage<InputError>(testing::HasSubstr("is another geometry"));
  EXPECT_THAT([&] { apply(catalogs.at<SeedPartitioner>("phase2:1").apply, rows); }, refuses);
  std::swap(detector.layers[20], detector.layers[47]);
  EXPECT_THAT([&] { catalogs.at<SeedPartitioner>("phase1:1").checkDetector(detector); }, refuses);
}

}  // namespace
}  // namespace bt::test
