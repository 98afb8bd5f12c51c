#pragma once

#include "Experiment/CmsFunctions/detail/Neighbours.h"
#include "Experiment/CmsFunctions/detail/QualityKernels.h"

namespace bt::cms {

enum class Duplicates { byDirection, byHits, pixelSeeded, pixelPriority, ptAdaptive };

BT_KERNEL bool isPixel(const TrackColumns& rows, int hit) {
  return rows.layers[rows.records[hit].layer].pixel;
}

/// By score. Where pixels have priority, tracks with two pixel hits are favoured.
struct RankTracks {
  static constexpr KernelInfo info{"cms_functions", "RankTracks", Lanes::one, 4096};
  TrackColumns rows;
  Span<const int> keep;
  Span<float> merit;
  Span<int> favoured;

  BT_KERNEL void operator()(int row) const {
    merit[row] = orderable(rows.score[row]);
    if (!favoured.empty() && keep[row] != 0) {
      const Span<const int> hits = hitsOf(rows, row);
      int pixels = 0;
      for (int k = 0; k < hits.size() && pixels < 2; ++k) {
        pixels += isPixel(rows, hits[k]) ? 1 : 0;
      }
      favoured[row] = pixels / 2;
    }
  }
};

/// Drops each track that is the duplicate of a better one, whether or not that one stays.
struct DropDuplicates {
  static constexpr KernelInfo info{"cms_functions", "DropDuplicates", Lanes::one, 1024};
  static constexpr float pixelSeededWindow = 0.37F;  ///< in cot theta and in phi
  static constexpr float sameDirection = 0.0025F;    ///< of byDirection, in the barrel
  TrackColumns rows;
  DirectionGrid grid;  ///< without cells if reach() is 0
  Chains users;        ///< by hit
  Ranking ranking;
  Duplicates rule;
  CleaningCuts cuts;
  float fraction;
  Span<int> keep;

  BT_KERNEL void operator()(int row) const {
    if (keep[row] == 0) {
      return;
    }
    int latest = row;  // the same rival tends to come up for hit after hit
    const auto beatsThis = [&](int other) {
      if (other == latest || !ranking.isBetter(other, row)) {
        return false;
      }
      latest = other;
      return areDuplicates(other, row);
    };
    const Span<const int> hits = hitsOf(rows, row);
    bool beaten = false;
    for (int k = 0; k < hits.size() && !beaten; ++k) {
      beaten = users.anyOf(hits[k], row, beatsThis);
    }
    if (beaten || (reach() > 0 && grid.anyNear(rows.event[row], row, reach(), reach(), beatsThis))) {
      keep[row] = 0;
    }
  }

  /// How far duplicates without a common hit can be apart. Eta differs by less than cot theta does.
  BT_KERNEL float reach() const {
    if (rule == Duplicates::byDirection || rule == Duplicates::byHits) {
      return rule == Duplicates::byDirection ? 4 * sameDirection : 0;
    }
    const float cone = min(max(cuts.central, max(cuts.outerBarrel, cuts.forward)), pixelSeededWindow);
    const bool needsHits = rule == Duplicates::ptAdaptive
                               ? cone == 0 || (fraction > 0 && cuts.soft.sharedFraction != 0)
                               : fraction > 0;
    return needsHits ? cone : pixelSeededWindow;
  }

  /// Where both have pixel hits and those have priority, they must share one.
  BT_KERNEL bool differInPixels(int one, int other) const {
    return !ranking.favoured.empty() && ranking.favoured[one] != 0 && ranking.favoured[other] != 0 &&
           commonHits(one, other, true) == 0;
  }

  BT_KERNEL bool areDuplicates(int better, int worse) const {
    const float phi = grid.phiBetween(better, worse);
    const float slope = abs(rows.cotTheta[better] - rows.cotTheta[worse]);
    const float inversePt = abs(abs(rows.qOverPt[better]) - abs(rows.qOverPt[worse]));
    const int shorter = min(rows.hitCount[better], rows.hitCount[worse]);
    const int sameStart =
        shorter > 0 && rows.hits[rows.hitBegin[better]] == rows.hits[rows.hitBegin[worse]] ? 1 : 0;
    if (rule == Duplicates::byHits) {
      const int shared = commonHits(better, worse, false) - sameStart;
      return slope <= 1 && phi <= 1 && shared > 0 && reaches(shared, fraction, shorter);
    }
    if (rule == Duplicates::byDirection) {
      const float eta = abs(grid.eta[better] - grid.eta[worse]);
      const float where = abs(grid.eta[better]);
      const float cone = sameDirection * (where > 2.5F ? 4.0F : where > 1.44F ? 3.0F : 1.0F);
      return eta <= 0.05F && phi <= 0.25F &&
             (eta * eta + phi * phi < cone * cone ||
              (inversePt < 0.5F && reaches(commonHits(better, worse, false), 0.75F, shorter)));
    }
    const bool inWindow =
        rule == Duplicates::ptAdaptive ? areNearInEta(better, worse) : slope <= pixelSeededWindow;
    if (!inWindow || phi > pixelSeededWindow || differInPixels(better, worse)) {
      return false;
    }
    if (rule == Duplicates::ptAdaptive) {
      const float angleSquared = square(grid.eta[better] - grid.eta[worse]) + phi * phi;
      const float where = abs(grid.eta[better]);
      const float cone = where > 2.4F ? cuts.forward : where > 1 ? cuts.outerBarrel : cuts.central;
      if (angleSquared < cone * cone) {
        return true;
      }
      const int shared = commonHits(better, worse, false);
      return inversePt <= 1.8F && !standsAlone(worse, shared) &&
             reaches(shared - sameStart, adaptedFraction(better, worse, angleSquared), shorter - sameStart);
    }
    const float where = abs(rows.cotTheta[better]);
    const float cone = where > 6.05F ? cuts.forward : where > 1.99F ? cuts.outerBarrel : cuts.central;
    return slope * slope + phi * phi < cone * cone ||
           (inversePt <= 1.8F &&
            reaches(commonHits(better, worse, false) - sameStart, fraction, shorter - sameStart));
  }

  BT_KERNEL static bool reaches(int part, float share, int whole) {
    return static_cast<float>(part) >= share * static_cast<float>(whole);
  }

  /// The window in cot theta, turned into one in eta at the more central track.
  BT_KERNEL bool areNearInEta(int one, int other) const {
    const float coshEta = sqrt(1 + min(square(rows.cotTheta[one]), square(rows.cotTheta[other])));
    return abs(grid.eta[one] - grid.eta[other]) <= max(pixelSeededWindow / coshEta, 0.1F);
  }

  /// A hard track with many hits of its own is more likely a neighbour in a jet.
  BT_KERNEL bool standsAlone(int row, int shared) const {
    return cuts.soft.ownHitsToStay > 0 && abs(rows.qOverPt[row]) * cuts.soft.hardPt <= 1 &&
           rows.hitCount[row] - shared >= cuts.soft.ownHitsToStay;
  }

  BT_KERNEL float adaptedFraction(int one, int other, float angleSquared) const {
    const SoftDuplicateCuts& soft = cuts.soft;
    const float harder = min(abs(rows.qOverPt[one]), abs(rows.qOverPt[other]));
    const float softer = max(abs(rows.qOverPt[one]), abs(rows.qOverPt[other]));
    const auto isPrompt = [&](int row) {
      return abs(loadImpact(Items<1>{row, 1}, rows)) < soft.maxD0 * static_cast<float>(units::cm);
    };
    const bool oneParticle =
        (!soft.sameCharge || (rows.qOverPt[one] < 0) == (rows.qOverPt[other] < 0)) &&
        (soft.maxPtDifference <= 0 || softer - harder <= soft.maxPtDifference * softer) &&
        (soft.maxAngleTimesPt <= 0 || angleSquared < square(soft.maxAngleTimesPt * harder)) &&
        (soft.maxD0 <= 0 || (isPrompt(one) && isPrompt(other)));
    if (!oneParticle || soft.sharedFraction < 0) {
      return fraction;
    }
    const float softness = (harder - 1 / soft.noneAbovePt) / (1 / soft.fullBelowPt - 1 / soft.noneAbovePt);
    return fraction + (soft.sharedFraction - fraction) * clamp(softness, 0.0F, 1.0F);
  }

  BT_KERNEL int commonHits(int one, int other, bool pixelsOnly) const {
    const Span<const int> ours = hitsOf(rows, one);
    const Span<const int> theirs = hitsOf(rows, other);
    int count = 0;
    for (int k = 0; k < ours.size(); ++k) {
      if (!pixelsOnly || isPixel(rows, ours[k])) {
        for (int j = 0; j < theirs.size(); ++j) {
          count += ours[k] == theirs[j] ? 1 : 0;
        }
      }
    }
    return count;
  }
};

}  // namespace bt::cms
