#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "Core/Data/Tracks.h"

namespace bt::trackml {

/// The challenge allows a hit only one track. This gives each of an event's `hits` the longest that has it,
/// and of equals the one with the lowest chi2: a row within the event, or -1.
std::vector<int> trackOfEachHit(const Tracks& tracks, int event, int hits);

/// The challenge's score for one event (arXiv:1904.06778). A track counts if more than half of its hits are
/// from one particle and it has more than half of that particle's. The score is the weight of those hits over
/// the weight of all; 0 if there is none. Particle 0 is noise, and track -1 is no track.
double scoreOf(std::span<const int> tracks, std::span<const std::uint64_t> particles,
               std::span<const double> weights);

}  // namespace bt::trackml
