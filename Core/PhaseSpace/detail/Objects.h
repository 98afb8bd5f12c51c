#pragma once

// The kinematics of a point between the kernels. Floats say where its objects lie, and so what its density
// is. The momenta are built from them in double, so that they balance and are on shell to its precision.

#include "Core/Compute/FourVector.h"
#include "Core/PhaseSpace/detail/Shape.h"

namespace bt::detail {

/// A momentum with E + pz and E - pz, which a boost along the beams only scales.
template <class Real>
struct ConeMomentum {
  Real px, py, plus, minus;

  BT_KERNEL Real pt2() const { return fma(px, px, py * py); }

  /// With pT times `factor` and that mass, at the same rapidity.
  BT_KERNEL ConeMomentum scaled(Real factor, double mass2) const {
    const Real ratio = sqrt(fma(factor * factor, pt2(), Real{mass2}) / (plus * minus));
    return {factor * px, factor * py, ratio * plus, ratio * minus};
  }

  /// The squared mass of two massless particles.
  BT_KERNEL friend Real pairMass2(const ConeMomentum& a, const ConeMomentum& b) {
    return fma(a.plus, b.minus, a.minus * b.plus) - 2.0 * fma(a.px, b.px, a.py * b.py);
  }
};

/// The decay of an object into two massless daughters.
template <class Real>
class CollinsSoperFrame {
public:
  BT_KERNEL CollinsSoperFrame(const ConeMomentum<Real>& object, Real mass2)
      : pt_{sqrt(object.pt2())}, mass_{sqrt(mass2)}, transverse_{sqrt(object.pt2() + mass2)} {
    const Real perPt = select(pt_ > 0.0, 0.5 / pt_, 0.0);
    const Real perTransverse = 0.5 / transverse_;
    half_ = {select(pt_ > 0.0, object.px * perPt, 0.5), object.py * perPt, object.plus * perTransverse,
             object.minus * perTransverse};
  }

  BT_KERNEL ConeMomentum<Real> daughter(const ThreeVector<Real>& direction) const {
    // Twice its momentum in the frame where the object has no rapidity and moves along x.
    const Real e = fma(pt_, direction.x, transverse_);
    const Real x = fma(transverse_, direction.x, pt_);
    const Real y = mass_ * direction.y;
    const Real z = mass_ * direction.z;
    return {fma(half_.px, x, -(half_.py * y)), fma(half_.py, x, half_.px * y), (e + z) * half_.plus,
            (e - z) * half_.minus};
  }

private:
  Real pt_, mass_, transverse_;
  ConeMomentum<Real> half_;  ///< of the azimuth's cosine and sine, of exp(rapidity) and of exp(-rapidity)
};

/// Before the boost of the whole event, so that the anchor has no rapidity. Lepton beams then scale all pT.
template <class Real>
struct ObjectPosition {
  Real pt, rapidity, azimuth;
  Real boostCoordinate;  ///< the same for all objects of a point
};

/// What a point has besides its legs.
template <class Real>
struct PartonSystem {
  Real growth;    ///< exp(rapidity) of the boost that the legs still need
  Real fraction;  ///< x1
  Real secondEnergy;
  Real jacobian;  ///< over the density that all channels share
};

/// The records of each point lie together, since the points are gathered in another order.
struct PointRecords {
  Span<Packed<float>> positions;  ///< one for each object
  /// The PartonSystem, then each outgoing leg. Until it decays, the boson has the place of its second lepton.
  Span<Packed<double>> legs;
};

/// The records of N points.
template <int N>
class RecordLanes {
public:
  using Real = Doubles<N>;

  BT_KERNEL RecordLanes(const Shape& shape, const PointRecords& records, Ints<N> point)
      : records_{records}, firstPosition_{point * shape.objects}, firstLeg_{point * (shape.legs() - 1) - 1} {}

  BT_KERNEL ObjectPosition<Floats<N>> position(int object) const {
    const auto fields = gatherQuad(records_.positions, firstPosition_ + object, 0);
    return {fields.a, fields.b, fields.c, fields.d};
  }
  BT_KERNEL void setPosition(Ints<N> object, const ObjectPosition<Floats<N>>& at) const {
    scatterQuad(records_.positions, firstPosition_ + object, 0,
                Quad<Floats<N>>{at.pt, at.rapidity, at.azimuth, at.boostCoordinate});
  }

  BT_KERNEL ConeMomentum<Real> leg(int index) const {
    const auto fields = gatherPacked(Span<const Packed<double>>{records_.legs}, firstLeg_ + index);
    return {fields.a, fields.b, fields.c, fields.d};
  }
  BT_KERNEL void setLeg(Ints<N> index, const ConeMomentum<Real>& k) const {
    scatterPacked(records_.legs, firstLeg_ + index, Quad<Real>{k.px, k.py, k.plus, k.minus});
  }

  BT_KERNEL PartonSystem<Real> partonSystem() const {
    const ConeMomentum<Real> fields = leg(1);
    return {fields.px, fields.py, fields.plus, fields.minus};
  }
  BT_KERNEL void setPartonSystem(const PartonSystem<Real>& whole) const {
    setLeg(1, {whole.growth, whole.fraction, whole.secondEnergy, whole.jacobian});
  }

private:
  PointRecords records_;
  Ints<N> firstPosition_, firstLeg_;
};

/// E + pz and E - pz of several objects.
template <class Real>
struct ConeSum {
  Real plus{0}, minus{0};

  BT_KERNEL void add(const ConeMomentum<Real>& object, Real weight = 1.0) {
    plus = fma(weight, object.plus, plus);
    minus = fma(weight, object.minus, minus);
  }
};

template <class Real>
struct ScaledObjects {
  ConeSum<Real> total;
  Real jacobian;  ///< 0 if no factor does it
};

/// Scales every pT by one factor, so that the objects have all of the energy.
template <int N>
BT_KERNEL ScaledObjects<Doubles<N>> scaleToEnergy(const Shape& shape, const RecordLanes<N>& points) {
  using Real = Doubles<N>;
  const double target = square(shape.state.sqrtS);
  const auto scaled = [&](int object, Real factor, bool massive) {
    const double mass2 = massive && object < shape.firstJet() ? square(shape.state.topMass) : 0;
    return points.leg(shape.legOf(object)).scaled(factor, mass2);
  };
  ConeSum<Real> massless;
  for (int i = 0; i < shape.objects; ++i) {
    massless.add(scaled(i, 1.0, false));
  }
  // The squared mass is convex in the factor, so Newton's steps fall to the root from above.
  Real factor = sqrt(target / (massless.plus * massless.minus));
  Real slope{2 * target};  // of the squared mass by the factor's logarithm
  Real excess{0};
  for (int step = 0; shape.state.tops > 0 && step < 30; ++step) {
    ConeSum<Real> sum, change;
    for (int i = 0; i < shape.objects; ++i) {
      const ConeMomentum<Real> object = scaled(i, factor, true);
      sum.add(object);
      change.add(object, object.pt2() / (object.plus * object.minus));
    }
    excess = fma(sum.plus, sum.minus, Real{-target});
    slope = fma(change.plus, sum.minus, sum.plus * change.minus);
    factor *= max(1.0 - excess / slope, Real{0.25});
  }
  ScaledObjects<Real> result{{}, select(abs(excess) < 1e-12 * target, target / slope, 0.0)};
  for (int i = 0; i < shape.objects; ++i) {
    const ConeMomentum<Real> object = scaled(i, factor, true);
    points.setLeg(shape.legOf(i), object);
    result.total.add(object);
    if (i > 0) {
      result.jacobian *= factor * factor;
    }
  }
  return result;
}

template <class Real>
BT_KERNEL Real deltaR2(Real rapidityDifference, Real azimuthDifference) {
  return fma(rapidityDifference, rapidityDifference, square(wrapAngle(azimuthDifference)));
}

}  // namespace bt::detail
