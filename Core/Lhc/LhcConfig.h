#pragma once

#include "Core/EventShapes/AntiKt.h"

namespace bt {

/// Jets of the final particles, less neutrinos.
struct JetConfig : AntiKtConfig {
  double maxEta = 4.9;  ///< of the particles
};

/// The fiducial region for Z -> ee and mu mu. The defaults are ATLAS's, Eur. Phys. J. C80 (2020) 616.
struct LeptonPairCuts {
  double minPt = 27;
  double maxEta = 2.5;
  double minMass = 66, maxMass = 116;
  double dressingRadius = 0.1;

  bool operator==(const LeptonPairCuts&) const = default;
};

/// Those of the pair have no value in an event without one, nor have those of a jet that is not there.
enum class LhcQuantity {
  pairPt,
  pairPhiStar,
  pairRapidity,
  pairMass,
  jets,
  leadingJetPt,
  secondJetPt,
  leadingJetRapidity,
  chargedMultiplicity,
};

}  // namespace bt
