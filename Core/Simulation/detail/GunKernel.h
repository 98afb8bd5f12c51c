#pragma once

#include "Core/Simulation/detail/Streams.h"

namespace bt::detail {

/// What a gap in |eta| leaves of a range of eta: its backward, central and forward parts.
struct EtaParts {
  double start[3];
  double width[3];

  BT_KERNEL double total() const { return width[0] + width[1] + width[2]; }

  BT_KERNEL double at(double uniform) const {
    const double along = uniform * total();
    if (along < width[0] || width[1] + width[2] == 0) {
      return start[0] + along;
    }
    const double rest = along - width[0];
    return rest < width[1] || width[2] == 0 ? start[1] + rest : start[2] + (rest - width[1]);
  }
};

struct ShootParticles {
  static constexpr KernelInfo info{"simulation", "ShootParticles", Lanes::one, 2048};
  RandomKey<> key;
  Span<const std::uint64_t> events;
  int multiplicity;
  double ptMin, ptMax;
  bool logPt;
  EtaParts eta;
  double phiMin, phiMax;
  int fixedCharge;
  int positiveId;
  double restMass;
  double sigmaXY, sigmaZ;

  Span<int> pdgId, status;
  Span<float> charge;
  Span<double> px, py, pz, mass, x, y, z, time;

  BT_KERNEL void operator()(int row) const {
    auto random = streamFor(key, events[row / multiplicity], StreamKind::gun, row % multiplicity);
    const auto [forPt, forEta] = random.uniforms().value;
    const auto [forPhi, forCharge] = random.uniforms().value;
    const auto transverse = random.gaussians();
    const double longitudinal = random.gaussian();

    const double pt = logPt ? ptMin * exp(forPt * log(ptMax / ptMin)) : between(ptMin, ptMax, forPt);
    const double forwardness = exp(eta.at(forEta));
    const SinCos<double> phi = sinCos(between(phiMin, phiMax, forPhi));
    const int eitherSign = forCharge < 0.5 ? -1 : 1;
    const int sign = fixedCharge != 0 ? fixedCharge : eitherSign;

    pdgId[row] = sign * positiveId;
    status[row] = 1;
    charge[row] = static_cast<float>(sign);
    px[row] = pt * phi.cos;
    py[row] = pt * phi.sin;
    pz[row] = pt * (forwardness - 1 / forwardness) / 2;
    mass[row] = restMass;
    x[row] = sigmaXY * transverse.first;
    y[row] = sigmaXY * transverse.second;
    z[row] = sigmaZ * longitudinal;
    time[row] = 0;
  }
};

}  // namespace bt::detail
