#pragma once

// The channels and variables of a phase space; docs/hard-process.md explains them.

#include "Core/Compute/Records.h"
#include "Core/PhaseSpace/FinalState.h"
#include "Core/PhaseSpace/detail/Maps.h"

namespace bt::detail {

/// An object is the boson, a top or a jet. A channel puts the objects in slots: the anchor, then the
/// emissions, and last the recoiler, which balances their transverse momentum. In a collinear channel the
/// first emission lies close to the anchor.
struct Shape {
  static constexpr int mostObjects = 8;
  static constexpr double widestPair = 1.5;  ///< delta R

  /// The variables of a channel: these, then three for each emission.
  enum Variable { boost, anchorPt, recoilRapidity, firstEmission };
  enum EmissionVariable { emissionPt, emissionRapidity, emissionAzimuth, perEmission };
  /// Variables that have one grid for all channels.
  enum DecayVariable { decayMass, decayCosine, decayAzimuth, perDecay };

  FinalState state;
  PartonCuts cuts;
  int objects = 0;
  int channels = 0, plainChannels = 0;
  RapidityMap rapidity;
  ResonanceMap resonance;
  LogMap<float> pair{};                                   ///< delta R in a collinear channel
  double jetSpread = 0, topSpread = 0, leptonSpread = 0;  ///< exp(2 y) at the cuts on the rapidity

  BT_KERNEL int firstTop() const { return state.hasBoson ? 1 : 0; }
  BT_KERNEL int firstJet() const { return firstTop() + state.tops; }
  BT_KERNEL int legOf(int object) const { return 2 + firstTop() + object; }
  BT_KERNEL int legs() const { return legOf(objects); }

  /// Lepton beams fix the boost and the anchor's pT, and a lone object has only its boost.
  BT_KERNEL int firstVariable() const { return state.hadronBeams ? boost : recoilRapidity; }
  BT_KERNEL int endVariable() const { return objects == 1 ? anchorPt : variableOf(objects - 1); }
  BT_KERNEL static int variableOf(int slot) { return firstEmission + perEmission * (slot - 1); }
  BT_KERNEL int channelVariables() const { return endVariable() - firstVariable(); }
  BT_KERNEL int decayVariables() const { return state.hasBoson ? perDecay : 0; }

  /// A point's coordinates are its channel's variables, then the decay's.
  BT_KERNEL int coordinates() const { return channelVariables() + decayVariables(); }
  BT_KERNEL int grids() const { return channels * channelVariables() + decayVariables(); }
  BT_KERNEL int grid(int channel, int coordinate) const {
    return (coordinate < channelVariables() ? channel : channels - 1) * channelVariables() + coordinate;
  }

  /// The hypercube has these, then the coordinates, then the azimuth of the whole event if it has one.
  enum Choice { groupChoice, channelChoice, termChoice, choices };
  BT_KERNEL int dimension() const { return choices + coordinates() + (objects > 1 ? 1 : 0); }

  /// With lepton beams the objects are placed around an anchor with this pT, and then scaled.
  BT_KERNEL float nominalPt() const { return static_cast<float>(state.sqrtS / 4); }

  /// The spectrum of an emission reaches past the anchor's pT, and past the mass scale of the process.
  float emissionReach = 0;
  template <class Real>
  BT_KERNEL LogMap<Real> emissionMap(Real hardPt, Real lowest, Real offset) const {
    return LogMap<Real>::between(lowest, fma(hardPt, Real{2}, Real{emissionReach}), offset);
  }
  template <class Real>
  BT_KERNEL LogMap<Real> pairMap() const {
    return {pair.offset, pair.start, pair.range};
  }
};

/// For each channel and slot: the object, and the lowest value and the offset of its pT map. An anchor has
/// the object and then its whole RootMap.
using SlotTable = Span<const Packed<float>>;

}  // namespace bt::detail
