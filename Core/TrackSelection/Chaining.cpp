#include "Core/TrackSelection/Chaining.h"

#include "Core/Base/Error.h"
#include "Core/TrackSelection/detail/ChainKernels.h"
#include "Core/TrackSelection/detail/Lists.h"

namespace bt {

using namespace detail::selection;

HitMask maskHits(Queue& queue, const Hits& hits, const Tracks& tracks, const HitMask* earlier,
                 float minScore) {
  const LinkedLists lists{queue, tracks, hits};
  HitMask mask;
  mask.offsets = std::vector<int>(hits.offsets.host().begin(), hits.offsets.host().end());
  const Span<int> used = mask.used.reset(queue, hits.size());
  if (earlier == nullptr) {
    queue.clear(used);
  } else if (earlier->used.size() == hits.size()) {
    queue.launch(used.size(), CopyMask{earlier->used.on(queue), used});
  } else {
    throw InputError(concat("a mask for ", earlier->used.size(), " hits came with ", hits.size(), " hits"));
  }
  queue.launch(tracks.size(), MarkUsedHits{lists.view(), tracks.score.on(queue), minScore, used});
  return mask;
}

Tracks mergeTracks(Queue& queue, const Hits& hits, std::span<const Tracks* const> parts,
                   double sharedFraction) {
  const Tracks all = joinTracks(queue, parts, hits.events());
  for (int event = 0; event < all.events(); ++event) {
    const int count = all.offsets.host()[event + 1] - all.offsets.host()[event];
    if (std::cmp_greater(count, Claim::lastRow)) {
      throw InputError(concat("an event has ", count, " tracks to merge; the limit is ", Claim::lastRow));
    }
  }
  const LinkedLists lists{queue, all, hits};
  const TrackReader tracks = readerOf(queue, all);
  const Span<const int> offsets = all.offsets.on(queue);
  auto owners = queue.zeros<std::uint64_t>(hits.size());
  auto keep = queue.allocate<int>(all.size());
  queue.launch(all.size(), ClaimTrackHits{lists.view(), offsets, tracks.algorithm, tracks.fit.chi2, owners});
  queue.launch(all.size(),
               FindDuplicates{lists.view(), offsets, owners, static_cast<float>(sharedFraction), keep});
  return keepTracks(queue, tracks, all.offsets, keep);
}

}  // namespace bt
