#include "Core/Analysis/TrackAcceptance.h"

#include <algorithm>

#include "Core/Compute/Math.h"

namespace bt {
namespace {

double radiusOf(const TracksAndTruth& input, int event, int row) {
  double x = input.particles.x.host()[row];
  double y = input.particles.y.host()[row];
  if (const BeamSpot* beam = input.beamSpot) {
    const double z = input.particles.z.host()[row] - beam->z.host()[event];
    x -= beam->x.host()[event] + beam->dxdz.host()[event] * z;
    y -= beam->y.host()[event] + beam->dydz.host()[event] * z;
  }
  return sqrt(x * x + y * y);
}

}  // namespace

PtEta kinematicsOf(const Particles& particles, int row) {
  const double pt = sqrt(square(particles.px.host()[row]) + square(particles.py.host()[row]));
  return {pt, asinh(particles.pz.host()[row] / pt)};
}

bool TrackAcceptance::covers(double pt, double eta) const {
  const bool outside = pt < minPt || (maxEta && abs(eta) > *maxEta);
  return !outside;  // what is not known is not left out
}

bool TrackAcceptance::accepts(const TracksAndTruth& input, int event, int particle) const {
  const Particles& particles = input.particles;
  const int first = particles.offsets.host()[event];
  const auto [pt, eta] = kinematicsOf(particles, first + particle);
  const double radius = radiusOf(input, event, first + particle);
  if (!covers(pt, eta) || radius < minRadius || (maxRadius && radius > *maxRadius)) {
    return false;
  }
  if (parents.empty()) {
    return true;
  }
  const int mother = particles.parent.host()[first + particle];
  if (mother < 0 || mother >= particles.offsets.host()[event + 1] - first) {
    return false;
  }
  const std::int64_t code = particles.pdgId.host()[first + mother];
  return std::ranges::any_of(parents, [&](int parent) { return parent == code || parent == -code; });
}

}  // namespace bt
