#pragma once

// The kinematics of objects that are given by pT, rapidity and azimuth.

#include "Core/Compute/FourVector.h"
#include "Core/PhaseSpace/detail/Shape.h"

namespace bt::detail {

template <class Real>
struct Object {
  Real pt, rapidity, azimuth;
  Real cosine, sine;  ///< of the azimuth
  Real mass2;
  Real growth;  ///< exp(rapidity)

  BT_KERNEL Real transverseMass() const { return sqrt(fma(pt, pt, mass2)); }
  BT_KERNEL FourVector<Real> momentum() const { return placed({transverseMass(), {pt, Real{0}, Real{0}}}); }

  /// Turns and boosts a vector from the frame where the object has no rapidity and moves along x.
  BT_KERNEL FourVector<Real> placed(const FourVector<Real>& local) const {
    const Real forward = 0.5 * (local.e + local.p.z) * growth;
    const Real backward = 0.5 * (local.e - local.p.z) / growth;
    return {forward + backward,
            {fma(cosine, local.p.x, -(sine * local.p.y)), fma(sine, local.p.x, cosine * local.p.y),
             forward - backward}};
  }

  /// A massless daughter, from its direction in the Collins-Soper frame.
  BT_KERNEL FourVector<Real> daughter(const ThreeVector<Real>& direction) const {
    const Real halfMass = 0.5 * sqrt(mass2);
    const Real energy = transverseMass();
    return placed({0.5 * fma(pt, direction.x, energy),
                   {0.5 * fma(energy, direction.x, pt), halfMass * direction.y, halfMass * direction.z}});
  }
};

/// E + pz and E - pz of several objects.
template <class Real>
struct LightCone {
  Real plus{0}, minus{0};

  BT_KERNEL void add(Real transverse, Real growth) {
    plus = fma(transverse, growth, plus);
    minus += transverse / growth;
  }
};

/// Scales every pT by one factor, so that the objects have the squared mass `target`, and returns the
/// derivative of that mass by the factor's logarithm; 0 if no factor does it.
template <class Real>
BT_KERNEL Real scaleToEnergy(Object<Real>* objects, int count, bool massive, double target) {
  LightCone<Real> massless;
  for (int i = 0; i < count; ++i) {
    massless.add(objects[i].pt, objects[i].growth);
  }
  // The squared mass is convex in the factor, so Newton's steps fall to the root from above.
  Real factor = sqrt(target / (massless.plus * massless.minus));
  Real slope{2 * target};
  Real excess{0};
  for (int step = 0; massive && step < 30; ++step) {
    LightCone<Real> sum, change;
    for (int i = 0; i < count; ++i) {
      const Real pt2 = square(factor * objects[i].pt);
      const Real transverse = sqrt(pt2 + objects[i].mass2);
      sum.add(transverse, objects[i].growth);
      change.add(pt2 / transverse, objects[i].growth);
    }
    excess = fma(sum.plus, sum.minus, Real{-target});
    slope = fma(change.plus, sum.minus, sum.plus * change.minus);
    factor *= max(1.0 - excess / slope, Real{0.25});
  }
  for (int i = 0; i < count; ++i) {
    objects[i].pt *= factor;
  }
  return select(abs(excess) < 1e-12 * target, slope, 0.0);
}

template <class Real>
BT_KERNEL Real deltaR2(Real rapidityDifference, Real azimuthDifference) {
  return fma(rapidityDifference, rapidityDifference, square(wrapAngle(azimuthDifference)));
}

template <class Real>
BT_KERNEL MaskOf<Real> objectsPass(const Shape& shape, const Object<Real>* objects) {
  const PartonCuts& cuts = shape.cuts;
  MaskOf<Real> passes{true};
  for (int i = shape.firstTop(); i < shape.objects; ++i) {
    const Object<Real>& one = objects[i];
    const bool isJet = i >= shape.firstJet();
    passes = passes && one.pt > (isJet ? cuts.jetPt : cuts.topPt) &&
             abs(one.rapidity) < (isJet ? cuts.jetRapidity : cuts.topRapidity);
    for (int j = shape.firstJet(); j < i; ++j) {
      const Object<Real>& other = objects[j];
      passes = passes &&
               deltaR2(one.rapidity - other.rapidity, one.azimuth - other.azimuth) > square(cuts.jetDeltaR);
      if (cuts.jetPairMass > 0) {
        passes = passes && 2.0 * dot(one.momentum(), other.momentum()) > square(cuts.jetPairMass);
      }
    }
  }
  return passes;
}

template <class Real>
BT_KERNEL MaskOf<Real> leptonsPass(const Shape& shape, const Object<Real>* objects,
                                   const FourVector<Real>* leptons) {
  const PartonCuts& cuts = shape.cuts;
  MaskOf<Real> passes{true};
  Real missingX{0}, missingY{0};
  for (int i = 0; i < 2; ++i) {
    const ThreeVector<Real>& p = leptons[i].p;
    if (!shape.state.charged[i]) {
      missingX += p.x;
      missingY += p.y;
      continue;
    }
    const Real pt2 = fma(p.x, p.x, p.y * p.y);
    passes = passes && pt2 >= square(cuts.leptonPt);
    if (cuts.leptonRapidity < PartonCuts::anyRapidity || cuts.leptonJetDeltaR > 0) {
      const Real rapidity = asinh(p.z / sqrt(pt2));
      const Real azimuth = atan2(p.y, p.x);
      passes = passes && abs(rapidity) < cuts.leptonRapidity;
      for (int j = shape.firstJet(); j < shape.objects; ++j) {
        passes = passes && deltaR2(rapidity - objects[j].rapidity, azimuth - objects[j].azimuth) >=
                               square(cuts.leptonJetDeltaR);
      }
    }
  }
  if (!shape.state.charged[0] || !shape.state.charged[1]) {
    passes = passes && fma(missingX, missingX, missingY * missingY) >= square(cuts.missingPt);
  }
  return passes;
}

}  // namespace bt::detail
