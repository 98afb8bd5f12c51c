#pragma once

#include "Core/PhaseSpace/detail/Objects.h"

namespace bt::detail {

/// Collects whether N points pass the cuts. Legs are given before the boost of the whole event.
template <int N>
class CutCheck {
public:
  using Real = Doubles<N>;

  /// `growth` is exp(rapidity) of that boost.
  BT_KERNEL CutCheck(const Shape& shape, const RecordLanes<N>& points, Real growth)
      : shape_{shape}, points_{points}, growth2_{growth * growth} {}

  BT_KERNEL MaskOf<Ints<N>> passes() const { return maskFor<Ints<N>>(passes_) && apart_; }
  BT_KERNEL void require(MaskOf<Real> condition) { passes_ = passes_ && condition; }

  BT_KERNEL void addPartons() {
    const PartonCuts& cuts = shape_.cuts;
    for (int i = shape_.firstTop(); i < shape_.objects; ++i) {
      const ConeMomentum<Real> one = points_.leg(shape_.legOf(i));
      const bool isJet = i >= shape_.firstJet();
      require(one.pt2() > square(isJet ? cuts.jetPt : cuts.topPt));
      requireCentral(one, isJet ? shape_.jetSpread : shape_.topSpread);
      if (i > shape_.firstJet()) {
        const ObjectPosition<Floats<N>> at = points_.position(i);
        requireApart(at.rapidity, at.azimuth, i, cuts.jetDeltaR);
      }
      for (int j = shape_.firstJet(); j < i && cuts.jetPairMass > 0; ++j) {
        require(pairMass2(one, points_.leg(shape_.legOf(j))) > square(cuts.jetPairMass));
      }
    }
  }

  BT_KERNEL void addChargedLepton(const ConeMomentum<Real>& lepton) {
    require(lepton.pt2() >= square(shape_.cuts.leptonPt));
    requireCentral(lepton, shape_.leptonSpread);
    if (shape_.cuts.leptonJetDeltaR > 0) {
      const Floats<N> azimuth = atan2(convert<float>(lepton.py), convert<float>(lepton.px));
      requireApart(convert<float>(0.5 * log(lepton.plus / lepton.minus)), azimuth, shape_.objects,
                   shape_.cuts.leptonJetDeltaR);
    }
  }

private:
  /// More than the rounding errors of a ObjectPosition, so that the momenta themselves never fail the cut.
  static constexpr double deltaRMargin = 4e-6;

  BT_KERNEL void requireCentral(const ConeMomentum<Real>& leg, double spread) {
    const Real plus = leg.plus * growth2_;
    require(plus < spread * leg.minus && leg.minus < spread * plus);
  }

  /// From the jets before the object `end`.
  BT_KERNEL void requireApart(Floats<N> rapidity, Floats<N> azimuth, int end, double deltaR) {
    const auto least = static_cast<float>(square(deltaR + deltaRMargin));
    for (int jet = shape_.firstJet(); jet < end; ++jet) {
      const ObjectPosition<Floats<N>> other = points_.position(jet);
      apart_ = apart_ && deltaR2(rapidity - other.rapidity, azimuth - other.azimuth) > least;
    }
  }

  const Shape& shape_;
  const RecordLanes<N>& points_;
  Real growth2_;
  MaskOf<Real> passes_{true};
  MaskOf<Ints<N>> apart_{true};
};

}  // namespace bt::detail
