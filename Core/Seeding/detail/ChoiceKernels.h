#pragma once

// Which candidates become seeds.

#include "Core/Seeding/detail/Records.h"
#include "Core/Tracking/Landmark.h"

namespace bt::detail {

/// Higher for a better candidate: more points, then lower cost, then an earlier place. The top bit is free.
BT_KERNEL std::uint64_t meritOf(const Stub& stub, int place) {
  const auto cheapness = static_cast<std::uint64_t>(clamp(256 - stub.cost, 0.0F, 511.0F) * 65536);
  return (stub.points[3] >= 0 ? std::uint64_t{1} << 62U : 0) | cheapness << 32U |
         ~static_cast<std::uint32_t>(place);
}

/// Flags the best candidates of each outermost point. Those of one point follow one another.
struct FlagBestOfPoint {
  static constexpr KernelInfo info{"seeding", "FlagBestOfPoint", Lanes::one};
  Span<const Stub> stubs;
  int most;
  Span<int> flags;

  BT_KERNEL void operator()(int item) const {
    const std::uint64_t merit = meritOf(stubs[item], item);
    const auto isRival = [&](int other) {
      return other >= 0 && other < stubs.size() && stubs[other].points[0] == stubs[item].points[0];
    };
    const auto beats = [&](int other) {
      return isRival(other) && meritOf(stubs[other], other) > merit ? 1 : 0;
    };
    int better = 0;
    for (int away = 1; better < most && (isRival(item - away) || isRival(item + away)); ++away) {
      better += beats(item - away) + beats(item + away);
    }
    flags[item] = better < most ? 1 : 0;
  }
};

struct CopyStubs {
  static constexpr KernelInfo info{"seeding", "CopyStubs", Lanes::one};
  Span<const Stub> from;
  Span<const int> chosen;  ///< empty for all
  Span<Stub> to;

  BT_KERNEL void operator()(int item) const { to[item] = from[chosen.empty() ? item : chosen[item]]; }
};

/// Only `keptSeed` is not 0 in the end.
enum SeedFate : int { droppedSeed, keptSeed, openSeed };

inline constexpr std::uint64_t keptMerit = std::uint64_t{1} << 63U;

/// Each hit goes to a kept seed that has it, or else to the best open one.
struct ClaimSeedHits {
  static constexpr KernelInfo info{"seeding", "ClaimSeedHits", Lanes::one};
  Span<const PointRecord> points;
  Span<const Stub> stubs;
  Span<const int> fates;
  Span<std::uint64_t> owners;

  BT_KERNEL void operator()(int item) const {
    if (fates[item] == droppedSeed) {
      return;
    }
    const std::uint64_t merit = meritOf(stubs[item], item) | (fates[item] == keptSeed ? keptMerit : 0);
    for (const int point : stubs[item].points) {
      if (point >= 0) {
        raiseTo(owners[points[point].hit], merit);
        if (points[point].secondHit >= 0) {
          raiseTo(owners[points[point].secondHit], merit);
        }
      }
    }
  }
};

/// A seed that lost too many points to seeds that are still open waits for their fate, until the last round.
struct JudgeSeeds {
  static constexpr KernelInfo info{"seeding", "JudgeSeeds", Lanes::one};
  Span<const PointRecord> points;
  Span<const Stub> stubs;
  Span<const std::uint64_t> owners;
  int maxShared;
  bool lastRound;
  Span<int> fates;

  BT_KERNEL void operator()(int item) const {
    if (fates[item] != openSeed) {
      return;
    }
    const std::uint64_t merit = meritOf(stubs[item], item);
    int lost = 0;
    int lostForGood = 0;
    for (const int point : stubs[item].points) {
      if (point >= 0) {
        const int second = points[point].secondHit;
        const std::uint64_t owner = max(owners[points[point].hit], second >= 0 ? owners[second] : 0);
        lost += owner != merit ? 1 : 0;
        lostForGood += owner >= keptMerit ? 1 : 0;
      }
    }
    if (lost <= maxShared) {
      fates[item] = keptSeed;
    } else if (lastRound || lostForGood > maxShared) {
      fates[item] = droppedSeed;
    }
  }
};

struct CountSeedHits {
  static constexpr KernelInfo info{"seeding", "CountSeedHits", Lanes::one};
  Span<const PointRecord> points;
  Span<const Stub> stubs;
  Span<const int> chosen;
  Span<int> hitsOfSeed, seedsOfEvent;

  BT_KERNEL void operator()(int item) const {
    const Stub& stub = stubs[chosen[item]];
    int hits = 0;
    for (const int point : stub.points) {
      hits += point < 0 ? 0 : (points[point].secondHit >= 0 ? 2 : 1);
    }
    hitsOfSeed[item] = hits;
    fetchAdd(seedsOfEvent[points[stub.points[0]].event], 1);
  }
};

struct ListSeedHits {
  static constexpr KernelInfo info{"seeding", "ListSeedHits", Lanes::one};
  Span<const PointRecord> points;
  Span<const Stub> stubs;
  Span<const int> chosen, hitOffsets, firstHitOfEvent;
  Span<int> hits;

  BT_KERNEL void operator()(int item) const {
    int place = hitOffsets[item + 1];
    for (const int index : stubs[chosen[item]].points) {
      if (index >= 0) {
        const PointRecord& point = points[index];
        if (point.secondHit >= 0) {
          hits[--place] = point.secondHit - firstHitOfEvent[point.event];
        }
        hits[--place] = point.hit - firstHitOfEvent[point.event];
      }
    }
  }
};

/// Three points of each seed, for its fit. They are needed only where strips cross.
struct ListLandmarks {
  static constexpr KernelInfo info{"seeding", "ListLandmarks", Lanes::one};
  PointsView view;
  Span<const Stub> stubs;
  Span<const int> chosen, hitsOfSeed;
  Span<Landmark> landmarks;

  BT_KERNEL void operator()(int item) const {
    const Stub& stub = stubs[chosen[item]];
    const int size = stub.points[3] >= 0 ? 4 : 3;
    const int outwards[] = {stub.points[size - 1], stub.points[1], stub.points[0]};
    for (int k = 0; k < 3; ++k) {
      const PointRecord& point = view.points[outwards[k]];
      const EventRecord& event = view.events[point.event];
      landmarks[3 * item + k] = {point.x + event.beamX, point.y + event.beamY, point.z,
                                 hitsOfSeed[item] > size ? 1 : 0};
    }
  }
};

}  // namespace bt::detail
