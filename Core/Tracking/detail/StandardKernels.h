#pragma once

#include <cstdint>

#include "Core/Compute/Items.h"
#include "Core/Compute/Math.h"
#include "Core/Tracking/StandardFunctions.h"

namespace bt::detail {

struct ScoreLinearly {
  static constexpr KernelInfo info{"tracking", "ScoreLinearly"};
  ScoreColumns options;
  float perHit, perHole;
  Span<float> score;
  bool oneTailHole = false;  ///< holes after the last hit count as one: the particle may have ended there

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    Ints<N> holes = items.load(options.holes);
    if (oneTailHole) {
      holes = holes - max(items.load(options.tailHoles) - 1, 0);
    }
    const Floats<N> penalty = fma(convert<float>(holes), perHole, items.load(options.chi2));
    items.store(score, fma(convert<float>(items.load(options.hits)), perHit, -penalty));
  }
};

struct PartitionByEta {
  static constexpr KernelInfo info{"tracking", "PartitionByEta"};
  static constexpr int maxEdges = 15;
  Span<const float> cotTheta;
  Span<int> region;
  int edgeCount;
  float edges[maxEdges];

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Floats<N> eta = asinh(items.load(cotTheta));
    Ints<N> passed{0};
    for (int edge = 0; edge < edgeCount; ++edge) {
      passed += oneIf<Ints<N>>(eta >= edges[edge]);
    }
    items.store(region, passed);
  }
};

struct KeepLongTracks {
  static constexpr KernelInfo info{"tracking", "KeepLongTracks"};
  Span<const int> hitCount;
  int minHits;
  Span<int> keep;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    items.store(keep, select(items.load(hitCount) >= minHits, items.load(keep), 0));
  }
};

/// Orders rows by score, then by earlier seed; never 0.
BT_KERNEL std::uint64_t claimOf(float score, int seed) {
  const auto bits = bitCast<std::uint32_t>(score);
  const std::uint32_t rising = (bits >> 31) != 0 ? ~bits : bits | 0x80000000U;
  return std::uint64_t{rising} << 32 | ~static_cast<std::uint32_t>(seed);
}

/// Most hits have one user. So a first launch marks hits with plain stores, of which any may win, and a
/// second mends the few where that was the wrong one.
enum class Round { mark, mend };

BT_KERNEL void claim(Round round, std::uint64_t& owner, std::uint64_t value) {
  if (round == Round::mark) {
    storeShared(owner, value);
  } else {
    raiseTo(owner, value);
  }
}

/// Each hit goes to the best row that has it. That finds duplicates in linear time.
struct ClaimHits {
  static constexpr KernelInfo info{"tracking", "ClaimHits", Lanes::one, 2048};
  TrackColumns rows;
  Span<const int> keep;
  Span<std::uint64_t> owners;
  Round round;

  BT_KERNEL void operator()(int row) const {
    if (keep[row] != 0) {
      const std::uint64_t own = claimOf(rows.score[row], rows.seed[row]);
      const Span<const int> hits = rows.hits.slice(rows.hitBegin[row], rows.hitCount[row]);
      for (int k = 0; k < hits.size(); ++k) {
        claim(round, owners[hits[k]], own);
      }
    }
  }
};

/// Drops a row if one better row owns more than a fraction of its hits.
struct DropOutclaimed {
  static constexpr KernelInfo info{"tracking", "DropOutclaimed", Lanes::one, 2048};
  TrackColumns rows;
  Span<const std::uint64_t> owners;
  float fraction;
  Span<int> keep;

  BT_KERNEL void operator()(int row) const {
    if (keep[row] == 0) {
      return;
    }
    const std::uint64_t own = claimOf(rows.score[row], rows.seed[row]);
    const Span<const int> hits = rows.hits.slice(rows.hitBegin[row], rows.hitCount[row]);
    const auto allowed = static_cast<int>(fraction * static_cast<float>(hits.size()));
    // A rival with more than the allowed hits must own one of these first ones.
    for (int k = 0; k < hits.size() - allowed; ++k) {
      const std::uint64_t rival = owners[hits[k]];
      if (rival == own) {
        continue;
      }
      int lost = 0;
      for (int other = k; other < hits.size(); ++other) {
        lost += owners[hits[other]] == rival ? 1 : 0;
      }
      if (lost > allowed) {
        keep[row] = 0;
        return;
      }
    }
  }
};

}  // namespace bt::detail
