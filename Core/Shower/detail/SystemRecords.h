#pragma once

// An event with a coloured incoming parton or resonance is showered as several systems: its production, and
// the decay of each resonance. Each is an item of the ShowerStore. A decay evolves in the frame in which it
// was read, and writing the event carries it along with its resonance. The production's incoming partons stay
// on the beams, which keeps the digits of those that are near them; its particles without colour get all
// recoils at the end.

#include "Core/Pdf/Partons.h"
#include "Core/Shower/detail/Records.h"

namespace bt::detail {

/// All that a trial needs to know of an incoming parton.
struct alignas(16) BeamLeg {
  float fraction;
  int row;  ///< in the proton's densities; -1 if there is no parton to evolve
  /// As 2 * dipole + side. A quark's one is there twice. At a gluon's first it may come from a quark of the
  /// proton, and at its second from an antiquark.
  int ends[2];
};

struct SystemLedger {
  int mother;                   ///< the resonance's row in the batch, or -1 for the production
  int firstTag;                 ///< the lowest that the input does not use
  int tagShift;                 ///< what keeps its new tags apart from those of the event's other systems
  FourVector<double> recoiler;  ///< as it was read

  // The rest is for a production whose first two partons are incoming.
  double fraction[2];
  double beamMomentum[2];
  int beamSign[2];  ///< 1 for a proton, -1 for an antiproton, and 0 for a side without colour

  /// Where the recoils have taken the vectors of E + pz, px, py and E - pz. Those of E and pz would nearly
  /// cancel for a fast event.
  FourVector<double> axes[4];

  BT_KERNEL bool hasBeams() const { return (beamSign[0] | beamSign[1]) != 0; }

  /// The incoming momentum that has its share of the beam.
  BT_KERNEL FourVector<double> incoming(int beam) const {
    const double energy = fraction[beam] * beamMomentum[beam];
    return {energy, {0, 0, beam == 0 ? energy : -energy}};
  }

  BT_KERNEL FourVector<double> afterRecoils(const FourVector<double>& p) const {
    return hasBeams() ? (p.e + p.p.z) * axes[0] + p.p.x * axes[1] + p.p.y * axes[2] + (p.e - p.p.z) * axes[3]
                      : p;
  }
};

struct SystemStore {
  Span<SystemLedger> ledgers;
  Span<BeamLeg> legs;           ///< two for each system
  Span<std::uint32_t> streams;  ///< the item of each system's Lineage

  /// Transforms a production's axes, and its outgoing partons before that slot.
  template <class Map>
  BT_KERNEL void transform(const ShowerStore& store, int system, int endSlot, const Map& map) const {
    for (FourVector<double>& axis : ledgers[system].axes) {
      axis = map(axis);
    }
    for (int slot = 2; slot < endSlot; ++slot) {
      FourVector<double>& momentum = store.partons[slot * store.stride + system].momentum;
      momentum = map(momentum);
    }
  }

  /// Makes a leg's record agree with its parton.
  BT_KERNEL void refreshLeg(const ShowerStore& store, int system, int beam) const {
    const int sign = ledgers[system].beamSign[beam];
    if (sign == 0) {
      legs[2 * system + beam] = {0.5F, -1, {0, 0}};
      return;
    }
    const ShowerParton& parton = store.partons[beam * store.stride + system];
    const auto endAt = [&](int wanted) {
      const int side = parton.dipole[wanted] >= 0 ? wanted : 1 - wanted;
      return 2 * (parton.dipole[side] / store.stride) + side;
    };
    legs[2 * system + beam] = {static_cast<float>(ledgers[system].fraction[beam]),
                               partonRow(parton.pdgId == pdg::gluon ? pdg::gluon : -sign * parton.pdgId),
                               {endAt(oneIf<int>(sign < 0)), endAt(oneIf<int>(sign > 0))}};
  }
};

/// The Role of one end of each dipole.
template <class Int>
BT_KERNEL Int roleAt(Int kinds, Int side) {
  return select(side == 0, kinds >> 2, kinds >> 4) & 3;
}

}  // namespace bt::detail
