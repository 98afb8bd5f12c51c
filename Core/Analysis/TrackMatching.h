#pragma once

#include <vector>

#include "Core/Data/BeamSpot.h"
#include "Core/Data/Hits.h"
#include "Core/Data/Particles.h"
#include "Core/Data/TrackTruth.h"
#include "Core/Data/Tracks.h"

namespace bt {

/// A hit that is in any seed is given, and every other is new. Given hits earn a track nothing.
struct MatchingRules {
  int minLayers = 7;          ///< layers with a hit that make a particle findable
  int minHits = 7;            ///< hits that make a track count
  int minNewHits = 3;         ///< new hits that either needs besides
  double purity = 0.75;       ///< least good / (good + wrong) of a matching track
  double completeness = 0.5;  ///< share of its new hits that one matching track needs to find a particle
  int minParticleHits = 0;    ///< hits, on any layers, that a findable particle needs besides
};

/// Products of the same events.
struct TracksAndTruth {
  const Tracks& tracks;
  const Hits& hits;
  const HitTruth& truth;
  const Particles& particles;
  const HitLists* seeds = nullptr;     ///< without them every hit is new
  const BeamSpot* beamSpot = nullptr;  ///< without one the beam line is the z axis
};

struct TrackMatch {
  enum class Kind { tooShort, fake, match, duplicate };

  Kind kind = Kind::tooShort;  ///< a particle's first matching track is the match, and the rest duplicates
  int particle = -1;           ///< within the event; -1 unless it matches
  int goodHits = 0;            ///< new hits of that particle
  int wrongHits = 0;           ///< any hits of anything else
};

struct ParticleMatch {
  int hits = 0;
  int newHits = 0;
  int mostOnOneTrack = 0;  ///< of all its hits, on any track
  int goodHits = 0;        ///< on the best track that finds it
  bool findable = false;
  bool seeded = false;  ///< some seed has only its hits
  bool found = false;
  int firstFinder = -1;  ///< the first track, within the event, that finds it
};

/// One element for each track and each particle of an event.
struct EventMatch {
  std::vector<TrackMatch> tracks;
  std::vector<ParticleMatch> particles;
};

/// Throws InputError if a product refers to a row that is not in the event.
EventMatch matchTracks(const TracksAndTruth& input, int event, const MatchingRules& rules = {});

/// A track is a particle's if that has the share `purity` of its hits. Runs on the host.
TrackTruth labelTracks(const TracksAndTruth& input, double purity);

}  // namespace bt
