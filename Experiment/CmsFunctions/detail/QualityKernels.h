#pragma once

#include "Experiment/CmsFunctions/detail/Circle.h"

namespace bt::cms {

struct ScoreCandidates {
  static constexpr KernelInfo info{"cms_functions", "ScoreCandidates"};
  ScoreColumns options;
  Span<float> score;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const Real hits = convert<float>(items.load(options.hits));
    const Real tailHoles = convert<float>(items.load(options.tailHoles));
    const Real innerHoles = convert<float>(items.load(options.holes)) - tailHoles;
    const auto soft = 0.9F * abs(items.load(options.qOverPt)) > 1.0F;
    const Real usualBonus = fma(hits, 0.2F, 4.0F);
    const Real bonus = select(soft, min(usualBonus * (options.finished ? 1.0F : 0.9F), 8.0F), usualBonus);
    const Real penalty = 8.0F * select(soft, Real{options.finished ? 1.5F : 1.7F}, Real{1});
    const float tailPenalty = options.finished ? 0 : 3;
    items.store(score, bonus * hits - penalty * innerHoles - tailPenalty * tailHoles -
                           max(items.load(options.chi2), 0.0F));
  }
};

BT_KERNEL Span<const int> hitsOf(const TrackColumns& rows, int row) {
  return rows.hits.slice(rows.hitBegin[row], rows.hitCount[row]);
}

/// The layers on which a track has hits.
struct HitPattern {
  int layers = 0;  ///< the two sides of double strips count once
  int pixelLayers = 0;
  int lastLayer = -1, lastPixelLayer = -1;

  BT_KERNEL HitPattern(const TrackColumns& rows, int row) {
    const Span<const int> hits = hitsOf(rows, row);
    const auto hasHitOn = [&](int layer, int end) {
      bool found = false;
      for (int k = 0; k < end && !found; ++k) {
        found = rows.records[hits[k]].layer == layer;
      }
      return found;
    };
    const auto isStrips = [&](int layer, bool stereo) {
      return layer >= 0 && !rows.layers[layer].pixel && rows.layers[layer].stereo == stereo;
    };
    for (int k = 0; k < hits.size(); ++k) {
      lastLayer = rows.records[hits[k]].layer;
      const bool pixel = rows.layers[lastLayer].pixel;
      lastPixelLayer = pixel ? lastLayer : lastPixelLayer;
      // A stereo layer follows its mono side in the numbering.
      const bool paired =
          isStrips(lastLayer, true) && isStrips(lastLayer - 1, false) && hasHitOn(lastLayer - 1, hits.size());
      if (!paired && !hasHitOn(lastLayer, k)) {
        ++layers;
        pixelLayers += pixel ? 1 : 0;
      }
    }
  }
};

enum class Quality { hits, hitsBeyondSeed, layers, pixelLessForward, pixelLessBackward };

struct FilterTracks {
  static constexpr KernelInfo info{"cms_functions", "FilterTracks", Lanes::one, 2048};
  TrackColumns rows;
  Quality rule;
  int minHits;
  Span<int> keep;

  BT_KERNEL void operator()(int row) const {
    if (keep[row] != 0 && !passes(row)) {
      keep[row] = 0;
    }
  }

  BT_KERNEL bool passes(int row) const {
    const int reducedHits = rows.hitCount[row] - (rows.seedHits[row] <= 5 ? 2 : 3);
    if (rule == Quality::hits || rule == Quality::hitsBeyondSeed) {
      return (rule == Quality::hits ? rows.hitCount[row] : reducedHits) >= minHits;
    }
    const HitPattern pattern{rows, row};
    const float impact = abs(loadImpact(Items<1>{row, 1}, rows));
    const float inversePt = abs(rows.qOverPt[row]);
    if (rule == Quality::layers) {
      return hasEnoughLayers(pattern, inversePt<1.43F, impact> 1);
    }
    const float dip = atan(abs(rows.cotTheta[row]));
    const bool hard = inversePt < 1.11F;
    const bool soft = inversePt > 1.11F;
    const bool forward = dip > 1.11F;
    if (rule == Quality::pixelLessForward) {
      return (hard || soft) && reducedHits >= (soft && !forward ? 3 : 4) &&
             (pattern.layers > 4 || !hard || impact <= 0.5F);
    }
    const bool displaced = impact > 1;
    return pattern.layers >= (soft && forward && displaced ? 6 : hard || (dip > 0.8F && displaced) ? 5 : 4);
  }

  /// In phase 1's numbering: the pixel barrels are 0 to 3, and the discs 18 to 20 and 45 to 47.
  BT_KERNEL static bool hasEnoughLayers(const HitPattern& pattern, bool hard, bool displaced) {
    const int last = pattern.lastLayer;
    const int lastPixel = pattern.lastPixelLayer;
    if (pattern.pixelLayers > 3) {
      return true;
    }
    if (last == 2 || last == 18 || last == 45) {
      return !hard && !displaced;
    }
    const bool skipsOuterPixels =
        last != lastPixel && lastPixel >= 0 && lastPixel != 3 && lastPixel != 20 && lastPixel != 47;
    return !skipsOuterPixels || pattern.layers > 6 || !displaced;
  }
};

}  // namespace bt::cms
