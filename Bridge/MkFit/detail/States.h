#pragma once

// mkFit's track state, (x, y, z, 1/pT, phi, theta) in cm with a separate charge, to and from ours.

#include <array>

#include "Bridge/MkFit/detail/Records.h"
#include "Core/Base/Units.h"

namespace bt::mkfit::detail {

inline constexpr float cm = units::cm;

/// The state in a row of Seeds.
struct SeedState {
  float x, y, z, qOverPt, phi, theta;
  std::array<float, 21> covariance;
};

/// The state in a row of Tracks.
struct TrackState {
  float x, y, z, phi, cotTheta, qOverPt;
  std::array<float, 15> covariance;
};

struct Momentum {
  double x, y, z;
};

SeedState seedStateOf(const StateRecord& record);
/// Slides the covariance along the track onto the plane of Tracks. The file holds no field, so the track is
/// taken as straight over the length of its position error.
TrackState trackStateOf(const StateRecord& record);
Momentum momentumOf(const StateRecord& record);

StateRecord recordOf(const SeedState& state);
StateRecord recordOf(const TrackState& state);
/// A true state at a position in mm. Its covariance is a placeholder.
StateRecord recordOf(const std::array<double, 3>& position, const Momentum& momentum, float charge);

}  // namespace bt::mkfit::detail
