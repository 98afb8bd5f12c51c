// The filters and the scorer against their rules.

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <random>
#include <set>
#include <span>

#include "tests/Experiment/CmsFunctions/RandomRows.h"

namespace bt::test {
namespace {

class TrackFilters : public CmsFunctions {
protected:
  /// Short tracks, so that every threshold has rows on both sides. Some have two hits on a layer.
  TrackFilters() : rows{clusteredRows(20, 1500, detector)} {
    std::mt19937 random{21};
    const std::vector<std::vector<int>> ways{{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12},
                                             {0, 1, 18, 19, 20, 21, 22, 23, 24, 27, 28},
                                             {0, 1, 2, 45, 46, 47, 48, 49, 54, 55, 56}};
    for (Row& row : rows) {
      row.hits.clear();
      row.seedHits = 3 + static_cast<int>(random() % 5);
      row.x *= 3;
      const std::vector<int>& way = ways[random() % ways.size()];
      for (const int layer : std::span{way}.first(2 + random() % (way.size() - 1))) {
        for (int count = static_cast<int>(random() % 8 + 2) / 4; count > 0; --count) {
          row.hits.push_back(layer * hitsPerLayer + count);
        }
      }
    }
  }

  /// Pixel layers, and strip layers with each pair of mono and stereo as one.
  std::pair<int, int> layersOf(const Row& row) const {
    std::set<int> pixels, strips;
    for (const int hit : row.hits) {
      const Layer& layer = detector.layers[layerOf(hit)];
      (layer.pixel ? pixels : strips).insert(layerOf(hit) - (layer.stereo ? 1 : 0));
    }
    return {static_cast<int>(pixels.size()), static_cast<int>(strips.size())};
  }

  int allLayersOf(const Row& row) const { return layersOf(row).first + layersOf(row).second; }
  static auto beyondSeed(const Row& row) { return std::ssize(row.hits) - (row.seedHits > 5 ? 3 : 2); }
  static double dip(const Row& row) {
    return std::abs(2 * std::atan(std::exp(-row.eta())) - std::numbers::pi / 2);
  }

  void expectRule(const std::string& name, const std::function<bool(const Row&)>& keeps) {
    expectSelection(catalogs.at<TrackFilter>("phase1:qfilter_" + name).apply, rows, keeps);
  }

  std::vector<Row> rows;
};

TEST_F(TrackFilters, HitCountsUseTheLimitOfTheirSearch) {
  iteration.search.minHits = 3;
  iteration.backward.minHits = 5;
  for (const int least : {3, 5}) {
    afterFit = least == 5;
    expectRule("n_hits_pixseed", [&](const Row& row) { return std::ssize(row.hits) >= least; });
    expectRule("n_hits", [&](const Row& row) { return beyondSeed(row) >= least; });
  }
}

TEST_F(TrackFilters, Layers) {
  expectRule("n_layers", [&](const Row& row) {
    int last = -1;
    int lastPixel = -1;
    for (const int hit : row.hits) {
      last = layerOf(hit);
      lastPixel = detector.layers[last].pixel ? last : lastPixel;
    }
    const bool fewPixels = layersOf(row).first <= 3;
    const bool displaced = std::abs(row.impact()) > 1;
    const bool stopsEarly = std::set{2, 18, 45}.contains(last) && (row.pt() > 1 / 1.43 || displaced);
    const bool jumps = std::set{0, 1, 2, 18, 19, 45, 46}.contains(lastPixel) && last != lastPixel;
    return !(fewPixels && (stopsEarly || (jumps && displaced && allLayersOf(row) <= 6)));
  });
}

TEST_F(TrackFilters, PixelLessForward) {
  expectRule("pixelLessFwd", [&](const Row& row) {
    if (row.pt() < 1 / 1.11) {
      return beyondSeed(row) >= (dip(row) > 1.11 ? 4 : 3);
    }
    return beyondSeed(row) >= 4 && (allLayersOf(row) > 4 || std::abs(row.impact()) <= 0.5);
  });
}

TEST_F(TrackFilters, PixelLessBackward) {
  expectRule("pixelLessBkwd", [&](const Row& row) {
    const bool displaced = std::abs(row.impact()) > 1;
    const bool soft = row.pt() < 1 / 1.11;
    switch (allLayersOf(row)) {
      case 4:
        return soft && (!displaced || dip(row) <= 0.8);
      case 5:
        return !soft || !displaced || dip(row) <= 1.11;
      default:
        return allLayersOf(row) > 5;
    }
  });
}

TEST_F(CmsFunctions, ScoresFollowTheirFormula) {
  std::mt19937 random{30};
  std::vector<int> hits, holes, tails;
  std::vector<float> chi2, qOverPt;
  for (int row = 0; row < 301; ++row) {
    hits.push_back(static_cast<int>(random() % 30));
    tails.push_back(static_cast<int>(random() % 3));
    holes.push_back(tails.back() + static_cast<int>(random() % 3));
    chi2.push_back(std::uniform_real_distribution{0.0F, 50.0F}(random));
    qOverPt.push_back(std::uniform_real_distribution{-2.0F, 2.0F}(random));
  }
  const auto scoresOn = [&](const char* backend, const char* name, bool finished) {
    Queue queue{Device{{.backend = backend}}};
    const std::array counts{queue.upload(hits), queue.upload(holes), queue.upload(tails)};
    const std::array reals{queue.upload(chi2), queue.upload(qOverPt)};
    auto score = queue.allocate<float>(std::ssize(hits));
    catalogs.at<TrackScorer>(name).apply(
        queue, iteration, {score.size(), counts[0], counts[1], counts[2], reals[0], reals[1], {}, finished},
        score);
    return queue.download(score.span());
  };
  for (const bool finished : {false, true}) {
    const std::vector<float> scores = scoresOn("scalar", "phase1:default", finished);
    EXPECT_EQ(scoresOn("cpu", "default", finished), scores);
    EXPECT_EQ(scoresOn("emulated", "phase1:default", finished), scores);
    for (std::size_t row = 0; row < hits.size(); ++row) {
      double perHit = 4 + 0.2 * hits[row];
      double perHole = 8;
      if (1 / std::abs(qOverPt[row]) < 0.9) {
        perHit = std::min(8.0, finished ? perHit : 0.9 * perHit);
        perHole = finished ? 12 : 13.6;
      }
      const double holeCost = perHole * (holes[row] - tails[row]) + (finished ? 0 : 3 * tails[row]);
      EXPECT_NEAR(scores[row], perHit * hits[row] - holeCost - chi2[row], 1e-4);
    }
  }
}

}  // namespace
}  // namespace bt::test
