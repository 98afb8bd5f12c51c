#pragma once

#include "Experiment/CmsFunctions/detail/Neighbours.h"

namespace bt::cms {

enum Verdict { dropped = 0, kept = 1, undecided = 2 };

struct RankSeeds {
  static constexpr KernelInfo info{"cms_functions", "RankSeeds"};
  TrackColumns rows;
  Span<float> impact;
  Span<int> keep;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Floats<N> value = loadImpact(items, rows);
    // With NaN there would be no order, and seeds could wait for each other for ever.
    items.store(impact, select(isFinite(value), value, 1e30F));
    items.store(keep, select(items.load(keep) != 0, Ints<N>{int{undecided}}, Ints<N>{int{dropped}}));
  }
};

/// One round of the cleaning. A seed is dropped once a better one that is like it is kept, and kept once all
/// those are dropped. Verdicts are final, so the order of the items sets only the number of rounds.
struct JudgeSeeds {
  static constexpr KernelInfo info{"cms_functions", "JudgeSeeds", Lanes::one, 1024};
  static constexpr float widestEta = 0.1F;
  static constexpr float widestPhi = 0.08F;
  TrackColumns rows;
  DirectionGrid grid;
  CleaningCuts cuts;
  Span<const float> impact;
  Span<int> verdict;
  Span<int> unfinished;

  BT_KERNEL void operator()(int row) const {
    if (loadShared(verdict[row]) != undecided) {
      return;
    }
    const float widest = max(max(cuts.barrelHard.angle, cuts.barrelSoft.angle),
                             max(cuts.endcapHard.angle, cuts.endcapSoft.angle));
    bool waits = false;
    const bool beaten = grid.anyNear(rows.event[row], row, min(widest, widestEta), widestPhi, [&](int other) {
      const int theirs = loadShared(verdict[other]);
      if (theirs == dropped || (waits && theirs == undecided) || !isBetter(other, row) ||
          !areAlike(other, row)) {
        return false;
      }
      waits = true;
      return theirs == kept;
    });
    if (beaten || !waits) {
      storeShared(verdict[row], beaten ? dropped : kept);
    } else {
      setFlag(unfinished[0]);
    }
  }

  BT_KERNEL bool isBetter(int one, int other) const {
    return impact[one] != impact[other] ? impact[one] < impact[other] : rows.seed[one] < rows.seed[other];
  }

  /// By the thresholds of either seed.
  BT_KERNEL bool areAlike(int one, int other) const {
    const float eta = grid.eta[one] - grid.eta[other];
    if ((rows.qOverPt[one] < 0) != (rows.qOverPt[other] < 0) || abs(eta) > widestEta ||
        grid.phiBetween(one, other) > widestPhi) {
      return false;
    }
    // Each seed is moved half the way to the other. The sign of the turn is CMSSW's.
    constexpr float radiusAtOneGeV = 876;
    const float half = 0.5F * sqrt(square(rows.x[one] - rows.x[other]) + square(rows.y[one] - rows.y[other]));
    const bool inner =
        square(rows.x[one]) + square(rows.y[one]) < square(rows.x[other]) + square(rows.y[other]);
    const float path = inner ? half : -half;
    const float phi = wrapAngle(grid.phi[one] - grid.phi[other] +
                                path * (rows.qOverPt[one] + rows.qOverPt[other]) / radiusAtOneGeV);
    const float z = rows.z[one] - rows.z[other] + path * (rows.cotTheta[one] + rows.cotTheta[other]);
    const float angleSquared = eta * eta + phi * phi;
    return covers(one, other, angleSquared, z) || covers(other, one, angleSquared, z);
  }

  BT_KERNEL bool covers(int one, int other, float angleSquared, float z) const {
    const float inversePt = abs(rows.qOverPt[one]);
    const float otherInversePt = abs(rows.qOverPt[other]);
    const bool hard = inversePt * cuts.hardPt < 1;
    const SeedDistance& axes = abs(grid.eta[one]) < 0.9F ? (hard ? cuts.barrelHard : cuts.barrelSoft)
                                                         : (hard ? cuts.endcapHard : cuts.endcapSoft);
    return abs(inversePt - otherInversePt) <= 0.25F * otherInversePt &&  // |pT' - pT| <= pT / 4
           angleSquared / square(axes.angle) + square(z / (axes.z * static_cast<float>(units::cm))) < 1;
  }
};

}  // namespace bt::cms
