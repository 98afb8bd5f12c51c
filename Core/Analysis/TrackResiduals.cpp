#include "Core/Analysis/TrackResiduals.h"

#include "Core/Simulation/TrueState.h"

namespace bt {
namespace {

template <class Source>
TrueState stateOf(const Source& source, int row, double charge) {
  TrueState state{
      .x = source.x.host()[row], .y = source.y.host()[row], .z = source.z.host()[row], .charge = charge};
  state.setMomentum(source.px.host()[row], source.py.host()[row], source.pz.host()[row]);
  return state;
}

/// By Newton's method, to the plane through (x, y) whose normal lies at the given angle.
bool moveToPlane(TrueState& state, const SolenoidField& field, double x, double y, SinCos<double> normal) {
  constexpr int mostSteps = 100;
  constexpr double longestStep = 50 * units::mm;
  constexpr double closeEnough = 1e-7 * units::mm;
  for (int step = 0; step < mostSteps; ++step) {
    const double distance = (x - state.x) * normal.cos + (y - state.y) * normal.sin;
    const double approach = state.cosPhi * normal.cos + state.sinPhi * normal.sin;
    if (abs(distance) < closeEnough) {
      return approach > 0;
    }
    const double length = approach > 0 ? clamp(distance / approach, -longestStep, longestStep) : longestStep;
    state.advance(length, state.curvature(field, length / 2));
  }
  return false;
}

}  // namespace

std::optional<TrackResiduals> residualsOf(const TracksAndTruth& input, const SolenoidField& field, int event,
                                          int track, int particle, StatePoint point) {
  const Tracks& tracks = input.tracks;
  const int row = tracks.offsets.host()[event] + track;
  const int firstHit = input.truth.offsets.host()[event] + tracks.hit.host()[tracks.hitOffsets.host()[row]];
  if (point == StatePoint::firstHit && input.truth.particle.host()[firstHit] != particle) {
    return std::nullopt;
  }
  const int particleRow = input.particles.offsets.host()[event] + particle;
  const double charge = input.particles.charge.host()[particleRow];
  TrueState truth = stateOf(input.truth, firstHit, charge);
  if (point == StatePoint::perigee || truth.pt == 0) {
    truth = stateOf(input.particles, particleRow, charge);
  }

  const double x = tracks.x.host()[row];
  const double y = tracks.y.host()[row];
  const SinCos<double> normal = sinCos<double>(tracks.phi.host()[row]);
  if (!moveToPlane(truth, field, x, y, normal)) {
    return std::nullopt;
  }
  TrackResiduals result{{
      (y - truth.y) * normal.cos - (x - truth.x) * normal.sin,
      tracks.z.host()[row] - truth.z,
      atan2(normal.sin * truth.cosPhi - normal.cos * truth.sinPhi,
            normal.cos * truth.cosPhi + normal.sin * truth.sinPhi),
      tracks.cotTheta.host()[row] - truth.cotTheta,
      tracks.qOverPt.host()[row] - charge / truth.pt,
  }};
  for (std::size_t i = 0; i < result.pull.size(); ++i) {
    result.pull[i] = result.residual[i] / sqrt<double>(tracks.covariance[i * (i + 3) / 2].host()[row]);
    if (!isFinite(result.pull[i])) {
      return std::nullopt;
    }
  }
  return result;
}

}  // namespace bt
