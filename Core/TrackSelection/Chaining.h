#pragma once

// What joins iterations: masks from one to the next, and one set of tracks at the end.
// Both throw InputError if a track names a hit that its event lacks.

#include <limits>
#include <span>

#include "Core/Compute/Queue.h"
#include "Core/Data/Hits.h"
#include "Core/Data/Tracks.h"

namespace bt {

/// Marks the hits of the tracks that reach `minScore`, and those that `earlier` has marked, if it is given.
HitMask maskHits(Queue& queue, const Hits& hits, const Tracks& tracks, const HitMask* earlier = nullptr,
                 float minScore = std::numeric_limits<float>::lowest());

inline constexpr double defaultSharedFraction = 0.3;

/// The tracks of all parts, less duplicates. A hit belongs to the best track that has it, by 10 hits - chi2
/// and then by lower algorithm. A track is a duplicate if what one other track owns of it is more than
/// `sharedFraction` of the shorter of the two. Time is linear in the number of tracks.
Tracks mergeTracks(Queue& queue, const Hits& hits, std::span<const Tracks* const> parts,
                   double sharedFraction = defaultSharedFraction);

}  // namespace bt
