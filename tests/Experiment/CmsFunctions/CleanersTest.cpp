// Each cleaner against its rule, stated for all pairs.

#include <algorithm>
#include <cmath>
#include <set>

#include "tests/Experiment/CmsFunctions/RandomRows.h"

namespace bt::test {
namespace {

bool seedCovers(const Row& one, const Row& other, const CleaningCuts& cuts) {
  const double eta = one.eta() - other.eta();
  if (one.qOverPt * other.qOverPt < 0 || std::abs(other.pt() - one.pt()) > 0.25 * one.pt() ||
      std::abs(eta) > 0.1 || phiBetween(one.phi, other.phi) > 0.08) {
    return false;
  }
  const double step = (std::hypot(other.x, other.y) > std::hypot(one.x, one.y) ? 0.5 : -0.5) *
                      std::hypot(one.x - other.x, one.y - other.y);
  const double phi = phiBetween(one.phi + step * one.qOverPt / 876, other.phi - step * other.qOverPt / 876);
  const double zInCm = ((one.z + step * one.cotTheta) - (other.z - step * other.cotTheta)) / 10;
  const bool hard = one.pt() > cuts.hardPt;
  const SeedDistance inBarrel = hard ? cuts.barrelHard : cuts.barrelSoft;
  const SeedDistance inEndcap = hard ? cuts.endcapHard : cuts.endcapSoft;
  const SeedDistance axes = std::abs(one.eta()) < 0.9 ? inBarrel : inEndcap;
  return std::hypot(std::hypot(eta, phi) / axes.angle, zInCm / axes.z) < 1;
}

TEST_F(CmsFunctions, SeedsAreKeptInOrderOfImpactUnlessLikeAKeptOne) {
  const CleaningCuts wide{1, {0.135F, 0.01F}, {0.02F, 0.135F}, {0.05F, 0.05F}, {0.1F, 0.1F}};
  for (unsigned seed = 0; const CleaningCuts& cuts : {CleaningCuts{}, wide}) {
    iteration.cleaning = cuts;
    const std::vector<Row> rows = clusteredRows(++seed, 550, detector);
    std::vector<Row> ranked = rows;
    std::ranges::sort(ranked, {}, &Row::impact);
    std::set<int> kept;
    for (const Row& row : ranked) {
      if (row.kept && std::ranges::none_of(kept, [&](int index) {
            const Row& other = rows[index];
            return other.event == row.event && (seedCovers(row, other, cuts) || seedCovers(other, row, cuts));
          })) {
        kept.insert(row.seed);
      }
    }
    expectSelection(catalogs.at<SeedCleaner>("phase1:default").apply, rows,
                    [&](const Row& row) { return kept.contains(row.seed); });
  }
}

TEST_F(CmsFunctions, ADroppedSeedDropsNoOtherAlongAChain) {
  std::vector<Row> rows(101);
  for (int index = 0; Row & row : rows) {
    row.seed = index;
    row.z = 0.04F * static_cast<float>(index++);  // only neighbours are within 0.005 cm
  }
  expectSelection(catalogs.at<SeedCleaner>("phase1:default").apply, rows,
                  [](const Row& row) { return row.seed % 2 == 0; });
}

TEST_F(CmsFunctions, OneOfManyCopiesSurvives) {
  std::vector<Row> rows(5000);
  for (int index = 0; Row & row : rows) {
    row.seed = 2143 * index++ % 5000;
    row.hits = {0, 3000, 6000, 9000};
    row.qOverPt = 0;
  }
  std::vector<Call> cleaners{catalogs.at<SeedCleaner>("phase1:default").apply};
  for (const std::string& name : catalogs.names<DuplicateCleaner>()) {
    cleaners.push_back(catalogs.at<DuplicateCleaner>(name).apply);
  }
  for (const Call& cleaner : cleaners) {
    const std::vector<int> keep = apply(cleaner, rows);
    EXPECT_EQ(keep.front(), 1);
    EXPECT_EQ(std::ranges::count(keep, 0), 4999);
    EXPECT_EQ(apply(cleaner, {rows.front()}), std::vector{1});
  }
}

struct Pair {
  Pair(const Row& better, const Row& worse)
      : phi{phiBetween(better.phi, worse.phi)},
        slope{std::abs(double{better.cotTheta} - worse.cotTheta)},
        eta{std::abs(better.eta() - worse.eta())},
        inversePt{std::abs(1 / better.pt() - 1 / worse.pt())},
        shorter{static_cast<float>(std::min(better.hits.size(), worse.hits.size()))},
        sameStart{better.hits.front() == worse.hits.front() ? 1.0F : 0.0F} {
    std::ranges::set_intersection(better.hits, worse.hits, std::back_inserter(common));
  }

  float shared() const { return static_cast<float>(common.size()); }

  double phi, slope, eta, inversePt;
  float shorter, sameStart;
  std::vector<int> common;
};

class DuplicateCleaners : public CmsFunctions {
protected:
  using Relation = std::function<bool(const Row&, const Row&)>;

  DuplicateCleaners() {
    iteration.cleaning.central = 0.002F;
    iteration.cleaning.outerBarrel = 0.05F;
    iteration.cleaning.forward = 0.1F;
  }

  static bool scoresHigher(const Row& one, const Row& other) {
    return std::pair{one.score, -one.seed} > std::pair{other.score, -other.seed};
  }

  void expectRule(const std::string& name, const Relation& duplicates,
                  const Relation& better = scoresHigher) {
    for (unsigned seed = 10; const float fraction : {0.24F, 0.5F, 0.0F}) {
      iteration.trackSharedFraction = fraction;
      const std::vector<Row> rows = clusteredRows(++seed, 200, detector);
      expectSelection(catalogs.at<DuplicateCleaner>(name).apply, rows, [&](const Row& row) {
        return std::ranges::none_of(rows, [&](const Row& other) {
          return other.kept && other.event == row.event && better(other, row) && duplicates(other, row);
        });
      });
    }
  }

  bool pixelSeeded(const Row& better, const Row& worse) const {
    const Pair pair{better, worse};
    const CleaningCuts& cuts = iteration.cleaning;
    const double slope = std::abs(better.cotTheta);
    const double cone = slope <= 1.99 ? cuts.central : slope <= 6.05 ? cuts.outerBarrel : cuts.forward;
    const bool shares =
        pair.shared() - pair.sameStart >= (pair.shorter - pair.sameStart) * iteration.trackSharedFraction;
    return pair.slope <= 0.37 && pair.phi <= 0.37 &&
           (std::hypot(pair.slope, pair.phi) < cone || (pair.inversePt <= 1.8 && shares));
  }

  auto pixelsIn(const std::vector<int>& hits) const {
    return std::ranges::count_if(hits, [&](int hit) { return detector.layers[layerOf(hit)].pixel; });
  }
};

TEST_F(DuplicateCleaners, ByDirection) {
  expectRule("phase1:clean_duplicates", [](const Row& better, const Row& worse) {
    const Pair pair{better, worse};
    const double eta = std::abs(better.eta());
    const double cone = eta <= 1.44 ? 0.0025 : eta <= 2.5 ? 0.0075 : 0.01;
    return pair.eta <= 0.05 && pair.phi <= 0.25 &&
           (std::hypot(pair.eta, pair.phi) < cone ||
            (pair.inversePt < 0.5 && pair.shared() / pair.shorter >= 0.75));
  });
}

TEST_F(DuplicateCleaners, BySharedHits) {
  expectRule("phase1:clean_duplicates_sharedhits", [&](const Row& better, const Row& worse) {
    const Pair pair{better, worse};
    return pair.slope <= 1 && pair.phi <= 1 &&
           pair.shared() - pair.sameStart >= std::max(1.0F, pair.shorter * iteration.trackSharedFraction);
  });
}

TEST_F(DuplicateCleaners, ForPixelSeeds) {
  expectRule("phase1:clean_duplicates_sharedhits_pixelseed",
             [&](const Row& better, const Row& worse) { return pixelSeeded(better, worse); });
}

TEST_F(DuplicateCleaners, WithPriorityForPixels) {
  const auto hasPixels = [&](const Row& row) { return pixelsIn(row.hits) >= 2; };
  expectRule(
      "phase2:clean_duplicates_sharedhits_pixelpriority",
      [&](const Row& better, const Row& worse) {
        return pixelSeeded(better, worse) &&
               (!hasPixels(better) || !hasPixels(worse) || pixelsIn(Pair{better, worse}.common) > 0);
      },
      [&](const Row& one, const Row& other) {
        return hasPixels(one) == hasPixels(other) ? scoresHigher(one, other) : hasPixels(one);
      });
}

}  // namespace
}  // namespace bt::test
