#pragma once

// The decay modes of W and Z bosons.

#include "Core/Species/PdgCode.h"

namespace bt {
struct ResonanceConfig;
class ParticleTable;
}  // namespace bt

namespace bt::detail {

inline constexpr int wBosonCode = 24;

/// A W's first product is the neutrino or the quark of the up type.
struct BosonMode {
  int first, second;
  double firstMass, secondMass;
  double fraction;  ///< 0 if it is switched off
};

struct BosonModes {
  static constexpr int most = 11;

  BosonMode modes[most];
  double fractionOn;

  /// Among those that are open at that mass; null if none is.
  BT_KERNEL const BosonMode* choose(double mass, double uniform) const {
    const auto weight = [&](const BosonMode& mode) {
      return mode.firstMass + mode.secondMass < mass ? mode.fraction : 0;
    };
    double rest = 0;
    for (const BosonMode& mode : modes) {
      rest += weight(mode);
    }
    rest *= uniform;
    const BosonMode* chosen = nullptr;
    for (const BosonMode& mode : modes) {
      chosen = weight(mode) > 0 && rest >= 0 ? &mode : chosen;
      rest -= weight(mode);
    }
    return chosen;
  }
};

struct ResonanceModes {
  BosonModes wPlus, wMinus, z;

  /// Of a boson, or of a top's W.
  BT_KERNEL const BosonModes& of(int pdgId) const {
    return pdgId == pdg::zBoson ? z : pdgId > 0 ? wPlus : wMinus;
  }
};

ResonanceModes resonanceModes(const ResonanceConfig& config, const ParticleTable& table);

}  // namespace bt::detail
