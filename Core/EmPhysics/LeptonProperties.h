#pragma once

// Look-ups for electrons and positrons.

#include "Core/EmPhysics/EmView.h"

namespace bt::em {

/// The continuous processes. Range and stopping power count only the losses below the thresholds.
template <class Real>
struct Slowing {
  Real range, stoppingPower;
  Real transportLength;  ///< the path over which the mean cosine of the deflection falls by e
  Real rateBound;        ///< the highest total of LeptonRates down to 0.8 of the energy
};

template <RealLane Real>
BT_KERNEL Slowing<Real> slowing(const EmView& view, const Lepton<Real>& lepton) {
  const Quad<Real> values =
      detail::interpolate<detail::LeptonGrid>(view.slowing, lepton.row(), lepton.energy);
  return {values.a, values.b, values.c, values.d};
}

/// Interactions above the thresholds, per mm.
template <class Real>
struct LeptonRates {
  Real ionisation, bremsstrahlung, annihilation;

  BT_KERNEL Real total() const { return ionisation + bremsstrahlung + annihilation; }

  /// The process for a `pick` that is uniform up to the total, or up to a bound: none beyond the total.
  BT_KERNEL IntOf<Real> choose(Real pick) const {
    using Int = IntOf<Real>;
    Int process = select(pick < total(), Int{Process::annihilation}, Int{Process::none});
    process = select(pick < ionisation + bremsstrahlung, Int{Process::bremsstrahlung}, process);
    return select(pick < ionisation, Int{Process::ionisation}, process);
  }
};

template <RealLane Real>
BT_KERNEL LeptonRates<Real> leptonRates(const EmView& view, const Lepton<Real>& lepton) {
  const Quad<Real> rates =
      detail::interpolate<detail::LeptonGrid>(view.leptonRates, lepton.row(), lepton.energy);
  const Quad<Real> loss = recordsAt(view.constants, lepton.row()).floats(detail::LeptonConstants::lossQuad);
  const Real largestTransfer = select(lepton.positron, lepton.energy, 0.5F * lepton.energy);
  return {select(largestTransfer > loss.a, rates.a, 0.0F), select(lepton.energy > loss.b, rates.b, 0.0F),
          rates.c};
}

/// The end of a path, without fluctuations.
template <class Real>
struct Slowed {
  Real loss, transportLength;
};

/// `start` holds the lepton's present values. A loss of up to 1% is linear in the path; a larger one comes
/// from the exact inverse of the interpolated range. No path leads much below lowestEnergy.
template <RealLane Real>
BT_KERNEL Slowed<Real> slowedBy(const EmView& view, const Lepton<Real>& lepton, const Slowing<Real>& start,
                                Same<Real> path) {
  using Grid = detail::LeptonGrid;
  const Real linearLoss = path * start.stoppingPower;
  const auto linear = linearLoss <= 0.01F * lepton.energy;
  const Real rangeLeft = start.range - path;
  Real guess = lepton.energy - linearLoss;
  if (!all(linear)) {
    const Real unit = recordsAt(view.constants, lepton.row()).floats(detail::LeptonConstants::coreQuad).d;
    guess =
        select(linear, guess,
               detail::interpolateEnds<detail::RangeGrid>(view.rangeGuesses, lepton.row(), rangeLeft * unit));
  }
  const detail::Place<Real> place = Grid::locate(guess);
  const detail::Bin<Real> bin{view.slowing, lepton.row() * Grid::nodes + place.bin};
  const Real fraction =
      select(linear, place.fraction, max((rangeLeft - bin.low.a) / (bin.high.a - bin.low.a), -1.0F));
  const Real energy = detail::between(Grid::node(place.bin), Grid::node(place.bin + 1), fraction);
  return {select(linear, linearLoss, max(lepton.energy - energy, 0.0F)),
          detail::between(bin.low.c, bin.high.c, fraction)};
}

}  // namespace bt::em
