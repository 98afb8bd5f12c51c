#pragma once

#include <limits>

#include "Core/Compute/Queue.h"
#include "Core/Data/Hits.h"
#include "Core/Data/Particles.h"
#include "Core/Data/Tracks.h"

namespace bt {

inline constexpr int allHits = std::numeric_limits<int>::max();

/// One group for each particle that has at least `minHits` hits, in the particles' order, holding its first
/// `maxHits` along its path. Seeds of n hits have both at n. Throws InputError if a hit names no particle
/// of its event.
HitGroups groupHitsByParticle(Queue& queue, const Particles& particles, const HitTruth& truth, int minHits,
                              int maxHits = allHits);

}  // namespace bt
