#pragma once

#include <array>
#include <optional>

#include "Core/Analysis/TrackMatching.h"
#include "Core/Tracking/Detector.h"

namespace bt {

/// In the order of the covariance of Tracks.
inline constexpr std::array<const char*, 5> trackParameterNames{"u", "z", "phi", "cot_theta", "q_over_pt"};

/// Where the states of tracks are given.
enum class StatePoint { firstHit, perigee };

struct TrackResiduals {
  std::array<double, 5> residual;  ///< fitted - true
  std::array<double, 5> pull;      ///< residual / fitted error
};

/// Compares a track with a particle, both counted within the event, on the plane that Tracks defines. The
/// true state is the one at the track's first hit or, if that is unknown, at the vertex, moved along its
/// helix. Empty if the first hit is not the particle's, if the helix misses the plane, or if a pull is not
/// finite. For a perigee, the true state is the one at the vertex, whatever the first hit is.
std::optional<TrackResiduals> residualsOf(const TracksAndTruth& input, const SolenoidField& field, int event,
                                          int track, int particle, StatePoint point = StatePoint::firstHit);

}  // namespace bt
