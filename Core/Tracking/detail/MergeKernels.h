#pragma once

// A seed that stays takes over hits of the seeds that a cleaner dropped in its favour.

#include "Core/Compute/Exchange.h"
#include "Core/Tracking/detail/TrackTable.h"

namespace bt::detail {

/// For each heir, a chain of the rows that it inherits from, in any order. A link is 1 + a row, or 0 at the
/// end. `first` and `room` start as zeros.
struct ChainDonors {
  static constexpr KernelInfo info{"tracking", "ChainDonors", Lanes::one};
  TrackView seeds;
  Span<const int> heir;
  Span<int> first, next;
  Span<int> room;  ///< for the hits that each row may end with

  BT_KERNEL void operator()(int row) const {
    const int to = seeds.keep[row] != 0 ? row : heir[row];
    if (to < 0 || to >= heir.size() || seeds.keep[to] == 0 || seeds.event[to] != seeds.event[row]) {
      return;
    }
    fetchAdd(room[to], seeds.hitCount[row]);
    if (to != row) {
      next[row] = exchangeShared(first[to], row + 1);
    }
  }
};

/// Writes each row's hits to `merged`, with those that it inherits. Earlier seeds give theirs first.
struct InheritHits {
  static constexpr KernelInfo info{"tracking", "InheritHits", Lanes::one};
  TrackView seeds;
  Span<const HitRecord> records;
  Span<const int> first, next;
  int mostHits;
  Span<const int> offsets;
  Span<int> merged, mergedCount;

  /// The fit uses every hit, and a particle leaves only one in a module. A layer without modules is one.
  BT_KERNEL bool isNews(int hit, Span<const int> own) const {
    bool news = true;
    for (int k = 0; k < own.size() && news; ++k) {
      news = records[own[k]].layer != records[hit].layer || records[own[k]].module != records[hit].module;
    }
    return news;
  }

  /// The first such hit of the earliest donor that has one, or -1.
  BT_KERNEL int nextHit(int row, Span<const int> own) const {
    int found = -1;
    int earliest = -1;
    for (int link = first[row]; link != 0; link = next[link - 1]) {
      const int donor = link - 1;
      for (int k = 0; k < seeds.hitCount[donor] && (earliest < 0 || donor < earliest); ++k) {
        if (const int hit = seeds.hits[seeds.hitBegin[donor] + k]; isNews(hit, own)) {
          found = hit;
          earliest = donor;
        }
      }
    }
    return found;
  }

  BT_KERNEL void operator()(int row) const {
    const Span<int> hits = merged.slice(offsets[row], offsets[row + 1] - offsets[row]);
    int count = min(seeds.hitCount[row], hits.size());
    for (int k = 0; k < count; ++k) {
      hits[k] = seeds.hits[seeds.hitBegin[row] + k];
    }
    for (int hit = 0; count < mostHits && (hit = nextHit(row, hits.first(count))) >= 0; ++count) {
      const HelixPoint<float> seed = seeds.states.at(row).point;
      const auto ahead = [&](int of) {
        return dot(records[of].x, seed.cosPhi, records[of].y, seed.sinPhi, records[of].z, seed.cotTheta);
      };
      int place = count;
      for (; place > 0 && ahead(hits[place - 1]) > ahead(hit); --place) {
        hits[place] = hits[place - 1];
      }
      hits[place] = hit;
    }
    mergedCount[row] = count;
  }
};

struct MoveToMergedHits {
  static constexpr KernelInfo info{"tracking", "MoveToMergedHits"};
  Span<const int> offsets, mergedCount;
  TrackView seeds;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    items.store(seeds.hitBegin, items.load(offsets));
    items.store(seeds.hitCount, items.load(mergedCount));
    items.store(seeds.seedHits, items.load(mergedCount));
  }
};

}  // namespace bt::detail
