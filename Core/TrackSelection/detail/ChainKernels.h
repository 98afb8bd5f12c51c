#pragma once

#include <cstdint>

#include "Core/TrackSelection/detail/ListKernels.h"

namespace bt::detail::selection {

struct CopyMask {
  static constexpr KernelInfo info{"track_selection", "CopyMask", Lanes::floats, 65536};
  Span<const int> from;
  Span<int> to;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    items.store(to, oneIf<Ints<N>>(items.load(from) != 0));
  }
};

struct MarkUsedHits {
  static constexpr KernelInfo info{"track_selection", "MarkUsedHits", Lanes::one, 4096};
  ListView lists;
  Span<const float> score;
  float minScore;
  Span<int> used;

  BT_KERNEL void operator()(int track) const {
    if (score[track] < minScore) {
      return;
    }
    const Span<const int> hits = lists.of(track);
    for (int k = 0; k < hits.size(); ++k) {
      setFlag(used[hits[k]]);
    }
  }
};

/// A track's claim on its hits: its quality, then its algorithm, then its row within the event.
struct Claim {
  static constexpr int rowBits = 24;
  static constexpr std::uint32_t lastRow = (1U << rowBits) - 1;

  /// Scores of different iterations need not compare, so quality comes from the fit: a hit counts for a
  /// track if it adds less than this to the chi2.
  static constexpr float hitWorth = 10;

  BT_KERNEL static std::uint64_t of(int hits, float chi2, int algorithm, int row) {
    const auto bits = bitCast<std::uint32_t>(max(fma(static_cast<float>(hits), hitWorth, -chi2), -1e30F));
    const std::uint32_t quality = (bits >> 31U) != 0 ? ~bits : bits | 0x80000000U;
    const auto order = static_cast<std::uint32_t>(clamp(algorithm, 0, 255)) << rowBits;
    return std::uint64_t{quality} << 32U | ~(order | static_cast<std::uint32_t>(row));
  }

  BT_KERNEL static int rowIn(std::uint64_t claim) { return static_cast<int>(~claim & lastRow); }
};

/// Each hit goes to the best track that has it.
struct ClaimTrackHits {
  static constexpr KernelInfo info{"track_selection", "ClaimTrackHits", Lanes::one, 2048};
  ListView lists;
  Span<const int> offsets, algorithm;
  Span<const float> chi2;
  Span<std::uint64_t> owners;

  BT_KERNEL void operator()(int track) const {
    const Span<const int> hits = lists.of(track);
    const std::uint64_t claim =
        Claim::of(hits.size(), chi2[track], algorithm[track], track - offsets[lists.event[track]]);
    for (int k = 0; k < hits.size(); ++k) {
      raiseTo(owners[hits[k]], claim);
    }
  }
};

struct FindDuplicates {
  static constexpr KernelInfo info{"track_selection", "FindDuplicates", Lanes::one, 2048};
  ListView lists;
  Span<const int> offsets;
  Span<const std::uint64_t> owners;
  float sharedFraction;
  Span<int> keep;

  BT_KERNEL void operator()(int track) const {
    const Span<const int> hits = lists.of(track);
    const int first = offsets[lists.event[track]];
    bool duplicate = false;
    for (int k = 0; k < hits.size() && !duplicate; ++k) {
      const std::uint64_t claim = owners[hits[k]];
      const int rival = first + Claim::rowIn(claim);
      if (rival == track) {
        continue;
      }
      int shared = 0;
      for (int other = k; other < hits.size(); ++other) {
        shared += owners[hits[other]] == claim ? 1 : 0;
      }
      duplicate = static_cast<float>(shared) >
                  sharedFraction * static_cast<float>(min(hits.size(), lists.sizeOf(rival)));
    }
    keep[track] = duplicate ? 0 : 1;
  }
};

}  // namespace bt::detail::selection
