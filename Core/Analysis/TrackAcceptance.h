#pragma once

#include <optional>
#include <vector>

#include "Core/Analysis/TrackMatching.h"

namespace bt {

/// The particles whose efficiency is asked for. Tracks are held to its range of pT and eta alone.
struct TrackAcceptance {
  double minPt = 0;
  std::optional<double> maxEta{};
  /// Of a particle's vertex, from the beam line.
  double minRadius = 0;
  std::optional<double> maxRadius{};
  std::vector<int> parents{};  ///< PDG codes of the mother, of either sign; empty for any origin

  bool covers(double pt, double eta) const;
  /// `particle` counts within the event.
  bool accepts(const TracksAndTruth& input, int event, int particle) const;
};

struct PtEta {
  double pt, eta;
};

PtEta kinematicsOf(const Particles& particles, int row);

}  // namespace bt
