#pragma once

#include <string>

#include "Core/Data/BeamSpot.h"
#include "Core/Data/Hits.h"
#include "Core/Data/Particles.h"
#include "Core/Data/Tracks.h"

namespace bt::test {

/// Products with random values, whose references to each other are valid. Every third event is empty.
struct RandomEvents {
  static constexpr int layers = 5;

  /// Hits come layer by layer.
  RandomEvents(unsigned seed, int events, int mostHits);

  Particles particles;
  Hits hits;
  HitTruth hitTruth;
  Seeds seeds;
  Tracks tracks;
  BeamSpot beamSpot;
};

/// The first column in which two products of one type differ, or "" if there is none. A floating-point value
/// may be off by `tolerance` times the column's largest.
std::string difference(const Product& a, const Product& b, double tolerance = 0);

}  // namespace bt::test
