#include "Experiment/TrackML/Score.h"

#include <map>
#include <unordered_map>

#include "Core/Base/Error.h"

namespace bt::trackml {

std::vector<int> trackOfEachHit(const Tracks& tracks, int event, int hits) {
  const int first = tracks.offsets.host()[event];
  const int count = tracks.offsets.host()[event + 1] - first;
  const auto starts = tracks.hitOffsets.host().subspan(first);
  const auto chi2 = tracks.chi2.host().subspan(first);
  const auto rank = [&](int track) { return std::pair{starts[track] - starts[track + 1], chi2[track]}; };
  std::vector<int> owners(hits, -1);
  for (int track = 0; track < count; ++track) {
    for (const int hit : tracks.hit.host().subspan(starts[track], starts[track + 1] - starts[track])) {
      if (hit < 0 || hit >= hits) {
        throw InputError(concat("a track names hit ", hit, ", but there are ", hits));
      }
      if (owners[hit] < 0 || rank(track) < rank(owners[hit])) {
        owners[hit] = track;
      }
    }
  }
  return owners;
}

double scoreOf(std::span<const int> tracks, std::span<const std::uint64_t> particles,
               std::span<const double> weights) {
  struct Shared {
    int hits = 0;
    double weight = 0;
  };
  std::map<std::pair<int, std::uint64_t>, Shared> byPair;
  std::unordered_map<int, int> trackHits;
  std::unordered_map<std::uint64_t, int> particleHits;
  double total = 0;
  for (std::size_t hit = 0; hit < tracks.size(); ++hit) {
    total += weights[hit];
    ++trackHits[tracks[hit]];
    ++particleHits[particles[hit]];
    if (tracks[hit] >= 0 && particles[hit] != 0) {
      Shared& shared = byPair[{tracks[hit], particles[hit]}];
      ++shared.hits;
      shared.weight += weights[hit];
    }
  }
  double earned = 0;
  for (const auto& [pair, shared] : byPair) {
    if (2 * shared.hits > trackHits[pair.first] && 2 * shared.hits > particleHits[pair.second]) {
      earned += shared.weight;
    }
  }
  return total > 0 ? earned / total : 0;
}

}  // namespace bt::trackml
