#pragma once

// Kinematics along the beam axis.

#include "Core/Compute/FourVector.h"

namespace bt::detail {

/// E + pz for side 0, and E - pz for side 1.
struct LightCone {
  double along[2];

  BT_KERNEL double product() const { return along[0] * along[1]; }
};

BT_KERNEL LightCone lightConeOf(const FourVector<double>& momentum) {
  return {{momentum.e + momentum.p.z, momentum.e - momentum.p.z}};
}

/// The momentum with that light-cone component towards its side, and that squared transverse mass.
BT_KERNEL FourVector<double> towards(int side, double along, const ThreeVector<double>& kt, double mt2) {
  const double against = mt2 / along;
  return {(along + against) / 2, {kt.x, kt.y, (side == 0 ? along - against : against - along) / 2}};
}

/// Shares `total` between two bodies with these squared transverse masses, one towards each side, and gives
/// each its large component. False if they do not fit.
BT_KERNEL bool shareOut(const LightCone& total, double first, double second, LightCone& shares) {
  const double s = total.product();
  const double kallen = square(s - first - second) - 4 * first * second;
  if (!(total.along[0] > 0) || !(s > first + second) || !(kallen > 0)) {
    return false;
  }
  const double root = sqrt(kallen);
  shares = {{total.along[0] * (s + first - second + root) / (2 * s),
             total.along[1] * (s - first + second + root) / (2 * s)}};
  return true;
}

/// The spatial rows of a Lorentz transformation.
struct LorentzMap {
  ThreeVector<double> ofEnergy, ofX, ofY, ofZ;

  BT_KERNEL ThreeVector<double> operator()(const FourVector<double>& v) const {
    return addScaled(v.e, ofEnergy, addScaled(v.p.x, ofX, addScaled(v.p.y, ofY, v.p.z * ofZ)));
  }
};

/// Takes `before` to `forward + backward`, of the same mass, and the z axis of its rest frame to the
/// direction of `forward`.
BT_KERNEL LorentzMap mapBetween(const FourVector<double>& before, double mass,
                                const FourVector<double>& forward, const FourVector<double>& backward) {
  const FourVector<double> after = forward + backward;
  const ThreeVector<double> axis = unit(toRestFrame(forward, after, mass).p);
  const Transverse<double> frame{axis};
  const auto image = [&](const FourVector<double>& vector) {
    const auto [energy, p] = toRestFrame(vector, before, mass);
    const ThreeVector<double> turned = addScaled(p.x, frame.first, addScaled(p.y, frame.second, p.z * axis));
    return fromRestFrame(FourVector<double>{energy, turned}, after, mass).p;
  };
  return {image({1, {0, 0, 0}}), image({0, {1, 0, 0}}), image({0, {0, 1, 0}}), image({0, {0, 0, 1}})};
}

}  // namespace bt::detail
