#pragma once

// An event with a coloured incoming parton or resonance is showered as several systems: its production, and
// the decay of each resonance. Each is an item of the ShowerStore, and evolves in the frame in which it was
// read. An emission moves only the partons of its dipole, so the incoming ones drift off the beam axis.
// Writing the event carries each decay along with its resonance, and turns the whole back onto the axis.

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

  BT_KERNEL bool hasBeams() const { return (beamSign[0] | beamSign[1]) != 0; }
};

struct SystemStore {
  Span<SystemLedger> ledgers;
  Span<BeamLeg> legs;           ///< two for each system
  Span<std::uint32_t> streams;  ///< the item of each system's Lineage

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
