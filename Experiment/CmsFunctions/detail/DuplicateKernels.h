#pragma once

#include "Experiment/CmsFunctions/detail/Neighbours.h"
#include "Experiment/CmsFunctions/detail/QualityKernels.h"

namespace bt::cms {

enum class Duplicates { byDirection, byHits, pixelSeeded, pixelPriority };

/// Drops each track that is the duplicate of a better one, whether or not that one stays.
struct DropDuplicates {
  static constexpr KernelInfo info{"cms_functions", "DropDuplicates", Lanes::one, 1024};
  static constexpr float pixelSeededWindow = 0.37F;  ///< in cot theta and in phi
  static constexpr float sameDirection = 0.0025F;    ///< of byDirection, in the barrel
  TrackColumns rows;
  DirectionGrid grid;
  HitUsers users;
  Duplicates rule;
  CleaningCuts cuts;
  float fraction;
  Span<int> keep;

  BT_KERNEL void operator()(int row) const {
    const auto beatsThis = [&](int other) { return isBetter(other, row) && areDuplicates(other, row); };
    if (keep[row] != 0 &&
        (users.anyOf(hitsOf(rows, row), row, beatsThis) ||
         (reach() > 0 && grid.anyNear(rows.event[row], row, reach(), reach(), beatsThis)))) {
      keep[row] = 0;
    }
  }

  /// How far duplicates without a common hit can be apart. Eta differs by less than cot theta does.
  BT_KERNEL float reach() const {
    if (rule == Duplicates::byDirection || rule == Duplicates::byHits) {
      return rule == Duplicates::byDirection ? 4 * sameDirection : 0;
    }
    return fraction > 0 ? min(max(cuts.central, max(cuts.outerBarrel, cuts.forward)), pixelSeededWindow)
                        : pixelSeededWindow;
  }

  BT_KERNEL bool isBetter(int one, int other) const {
    if (rule == Duplicates::pixelPriority && hasPixels(one) != hasPixels(other)) {
      return hasPixels(one);
    }
    return rows.score[one] != rows.score[other] ? rows.score[one] > rows.score[other]
                                                : rows.seed[one] < rows.seed[other];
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
    if (slope > pixelSeededWindow || phi > pixelSeededWindow ||
        (rule == Duplicates::pixelPriority && hasPixels(better) && hasPixels(worse) &&
         commonHits(better, worse, true) == 0)) {
      return false;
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

  BT_KERNEL bool isPixel(int hit) const { return rows.layers[rows.records[hit].layer].pixel; }

  BT_KERNEL bool hasPixels(int row) const {
    const Span<const int> hits = hitsOf(rows, row);
    int count = 0;
    for (int k = 0; k < hits.size() && count < 2; ++k) {
      count += isPixel(hits[k]) ? 1 : 0;
    }
    return count >= 2;
  }

  BT_KERNEL int commonHits(int one, int other, bool pixelsOnly) const {
    const Span<const int> ours = hitsOf(rows, one);
    const Span<const int> theirs = hitsOf(rows, other);
    int count = 0;
    for (int k = 0; k < ours.size(); ++k) {
      if (!pixelsOnly || isPixel(ours[k])) {
        for (int j = 0; j < theirs.size(); ++j) {
          count += ours[k] == theirs[j] ? 1 : 0;
        }
      }
    }
    return count;
  }
};

}  // namespace bt::cms
