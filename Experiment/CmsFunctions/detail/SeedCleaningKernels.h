#pragma once

#include "Experiment/CmsFunctions/detail/Neighbours.h"

namespace bt::cms {

/// A smaller d0 is better.
struct RankSeeds {
  static constexpr KernelInfo info{"cms_functions", "RankSeeds"};
  TrackColumns rows;
  Span<float> merit;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    items.store(merit, orderable(-loadImpact(items, rows)));
  }
};

/// Finds the better seeds that are like a seed.
struct SeedRivals {
  static constexpr float widestEta = 0.1F;
  static constexpr float widestPhi = 0.08F;
  TrackColumns rows;
  DirectionGrid grid;
  Ranking ranking;
  CleaningCuts cuts;

  /// Calls `visit` for those that are `wanted`, until it returns true.
  template <class Wanted, class Visit>
  BT_KERNEL bool anyOf(int row, Wanted wanted, Visit visit) const {
    const float widest = max(max(cuts.barrelHard.angle, cuts.barrelSoft.angle),
                             max(cuts.endcapHard.angle, cuts.endcapSoft.angle));
    return grid.anyNear(rows.event[row], row, min(widest, widestEta), widestPhi, [&](int other) {
      return wanted(other) && ranking.isBetter(other, row) && areAlike(other, row) && visit(other);
    });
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

/// One round of the cleaning. A seed is dropped once a better one that is like it is kept, and kept once all
/// those are dropped. A verdict is the number of its round, negative to drop, and 0 until there is one. Only
/// those of earlier rounds count, so the order of the items changes nothing.
struct JudgeSeeds {
  static constexpr KernelInfo info{"cms_functions", "JudgeSeeds", Lanes::one, 1024};
  SeedRivals rivals;
  Span<const int> keep;
  int round;
  Span<int> verdict;
  Span<int> unfinished;

  BT_KERNEL int earlierVerdict(int row) const {
    const int latest = loadShared(verdict[row]);
    return latest == round || latest == -round ? 0 : latest;
  }

  BT_KERNEL void operator()(int row) const {
    if (keep[row] == 0 || loadShared(verdict[row]) != 0) {
      return;
    }
    bool waits = false;
    const auto matters = [&](int other) { return earlierVerdict(other) >= (waits ? 1 : 0); };
    const bool beaten = rivals.anyOf(row, matters, [&](int other) {
      waits = true;
      return earlierVerdict(other) > 0;
    });
    if (beaten || !waits) {
      storeShared(verdict[row], beaten ? -round : round);
    } else {
      setFlag(unfinished[0]);
    }
  }
};

/// Drops seeds by their verdicts, and leaves the hits of each to the best kept seed that is like it. One that
/// has no verdict stays, and is counted.
struct SettleSeeds {
  static constexpr KernelInfo info{"cms_functions", "SettleSeeds", Lanes::one, 1024};
  SeedRivals rivals;
  Span<const int> verdict;
  bool mergeOnlySoftForward;
  Span<int> keep;

  BT_KERNEL void operator()(int row) const {
    const TrackColumns& rows = rivals.rows;
    if (keep[row] != 0 && verdict[row] == 0) {
      fetchAdd(rows.cappedCount[0], 1);
    }
    if (verdict[row] >= 0) {
      return;
    }
    keep[row] = 0;
    int heir = row;
    const auto improves = [&](int other) {
      return verdict[other] > 0 && rivals.ranking.isBetter(other, heir);
    };
    rivals.anyOf(row, improves, [&](int other) {
      heir = other;
      return false;
    });
    if (!mergeOnlySoftForward || (0.2F * abs(rows.qOverPt[heir]) > 1 && abs(rivals.grid.eta[heir]) > 1.5F)) {
      rows.heir[row] = heir;
    }
  }
};

}  // namespace bt::cms
