// Each cleaner against its rule, stated for all pairs.

#include <algorithm>
#include <cmath>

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
    std::vector<int> kept;
    std::vector<int> heirs(rows.size(), -1);
    for (const Row& row : ranked) {
      const auto like = std::ranges::find_if(kept, [&](int index) {
        const Row& other = rows[index];
        return other.event == row.event && (seedCovers(row, other, cuts) || seedCovers(other, row, cuts));
      });
      if (row.kept && like == kept.end()) {
        kept.push_back(row.seed);
      } else if (row.kept) {
        heirs[row.seed] = *like;
      }
    }
    const Call cleaner = catalogs.at<SeedCleaner>("phase1:default").apply;
    expectSelection(cleaner, rows, [&](const Row& row) { return heirs[row.seed] < 0; });
    EXPECT_EQ(outcomeOf(cleaner, rows).heirs, heirs);
  }
}

TEST_F(CmsFunctions, TheLowPtQuadStepMergesOnlySoftForwardSeeds) {
  iteration.algorithm = 23;
  const auto heirOfCopy = [&](float cotTheta, float qOverPt) {
    const Row row{.cotTheta = cotTheta, .qOverPt = qOverPt};
    std::vector rows{row, row};
    rows[1].seed = 1;
    const Outcome outcome = outcomeOf(catalogs.at<SeedCleaner>("phase1:default").apply, rows);
    EXPECT_EQ(outcome.answers, (std::vector{1, 0}));
    return outcome.heirs[1];
  };
  EXPECT_EQ(heirOfCopy(-2.2F, 5.1F), 0);
  EXPECT_EQ(heirOfCopy(-2.1F, 5.1F), -1);
  EXPECT_EQ(heirOfCopy(-2.2F, 4.9F), -1);
}

TEST_F(CmsFunctions, ADroppedSeedDropsNoOtherAlongAChainWhoseEndIsCapped) {
  std::vector<Row> rows(200);
  for (int index = 0; Row & row : rows) {
    row.seed = index;
    row.z = 0.04F * static_cast<float>(index++);  // only neighbours are within 0.005 cm
  }
  const Outcome outcome = outcomeOf(catalogs.at<SeedCleaner>("phase1:default").apply, rows);
  for (const Row& row : rows) {
    EXPECT_EQ(outcome.answers[row.seed], row.seed % 2 == 0 || row.seed >= 128 ? 1 : 0) << row.seed;
  }
  EXPECT_EQ(outcome.capped, 200 - 128);
}

TEST_F(CmsFunctions, InACrowdedDirectionOnlyTheBestSeedsDropOthers) {
  std::vector<Row> rows(2000);
  for (int index = 0; Row & row : rows) {
    row.seed = index++;
    row.z = static_cast<float>(row.seed % 1000);  // pairs, each far from the others
  }
  const Outcome outcome = outcomeOf(catalogs.at<SeedCleaner>("phase1:default").apply, rows);
  for (const Row& row : rows) {
    ASSERT_EQ(outcome.heirs[row.seed], row.seed >= 1000 && row.seed < 1256 ? row.seed - 1000 : -1);
  }
  EXPECT_EQ(outcome.capped, 2000 - 256);
}

TEST_F(CmsFunctions, OnACrowdedHitOnlyTheBestTracksDropOthers) {
  std::vector<Row> rows(1000);
  for (int index = 0; Row & row : rows) {
    row.seed = index++;
    row.score = static_cast<float>(row.seed);
    row.cotTheta = 2.0F * static_cast<float>(row.seed % 500);  // pairs again
    row.hits = {3 * row.seed, 3000};
  }
  const auto& cleaner = catalogs.at<DuplicateCleaner>("phase1:clean_duplicates_sharedhits");
  const Outcome outcome = outcomeOf(cleaner.apply, rows);
  for (const Row& row : rows) {
    ASSERT_EQ(outcome.answers[row.seed], row.seed >= 500 - 64 && row.seed < 500 ? 0 : 1) << row.seed;
  }
  EXPECT_EQ(outcome.capped, 1000 - 64);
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
    const auto [keep, heirs, capped] = outcomeOf(cleaner, rows);
    EXPECT_GE(capped, 5000 - 256);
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

  void expectRuleWithPixelPriority(const std::string& name, const Relation& duplicates) {
    const auto hasPixels = [&](const Row& row) { return pixelsIn(row.hits) >= 2; };
    expectRule(
        name,
        [&](const Row& better, const Row& worse) {
          return duplicates(better, worse) &&
                 (!hasPixels(better) || !hasPixels(worse) || pixelsIn(Pair{better, worse}.common) > 0);
        },
        [&](const Row& one, const Row& other) {
          return hasPixels(one) == hasPixels(other) ? scoresHigher(one, other) : hasPixels(one);
        });
  }

  bool ptAdaptive(const Row& better, const Row& worse) const {
    const double phi = phiBetween(better.perigeePhi(), worse.perigeePhi());
    if (phi > 0.37) {
      return false;
    }
    const Pair pair{better, worse};
    const CleaningCuts& cuts = iteration.cleaning;
    const SoftDuplicateCuts& soft = cuts.soft;
    const double eta = std::abs(better.eta());
    const double angle = std::hypot(pair.eta, phi);
    const double pt = std::max(better.pt(), worse.pt());
    double fraction = iteration.trackSharedFraction;
    if (better.qOverPt * worse.qOverPt > 0 &&
        pt - std::min(better.pt(), worse.pt()) <= soft.maxPtDifference * pt &&
        angle * pt < soft.maxAngleTimesPt &&
        std::max(std::abs(better.impact()), std::abs(worse.impact())) < 10 * soft.maxD0) {
      const double hardness = (1 / soft.fullBelowPt - 1 / pt) / (1 / soft.fullBelowPt - 1 / soft.noneAbovePt);
      fraction = std::lerp(double{soft.sharedFraction}, fraction, std::clamp(hardness, 0.0, 1.0));
    }
    const bool spared =
        worse.pt() >= soft.hardPt && std::ssize(worse.hits) - std::ssize(pair.common) >= soft.ownHitsToStay;
    const bool shares =
        pair.shared() - pair.sameStart >= (pair.shorter - pair.sameStart) * static_cast<float>(fraction);
    return pair.eta <= std::max({0.1, 0.37 / std::cosh(eta), 0.37 / std::cosh(worse.eta())}) &&
           (angle < (eta <= 1     ? cuts.central
                     : eta <= 2.4 ? cuts.outerBarrel
                                  : cuts.forward) ||
            (pair.inversePt <= 1.8 && shares && !spared));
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
  expectRuleWithPixelPriority(
      "phase2:clean_duplicates_sharedhits_pixelpriority",
      [&](const Row& better, const Row& worse) { return pixelSeeded(better, worse); });
}

TEST_F(DuplicateCleaners, AdaptingToPt) {
  // These rows are softer than CMS's ramp, and closer to the beam than its limit.
  iteration.cleaning.soft = {.fullBelowPt = 1,
                             .noneAbovePt = 3,
                             .maxPtDifference = 0.2F,
                             .maxD0 = 0.08F,
                             .ownHitsToStay = 6,
                             .hardPt = 2};
  expectRuleWithPixelPriority("phase2:clean_duplicates_sharedhits_pixelpriority_ptadaptive",
                              [&](const Row& better, const Row& worse) { return ptAdaptive(better, worse); });
}

}  // namespace
}  // namespace bt::test
