#pragma once

namespace bt {

/// In GeV. Jets are the massless partons, and leptons the charged ones.
struct PartonCuts {
  static constexpr double anyRapidity = 100;

  double jetPt = 30;
  double jetRapidity = 5;
  double jetDeltaR = 0.4;
  double jetPairMass = 0;
  double leptonPt = 0;
  double leptonRapidity = anyRapidity;
  double leptonJetDeltaR = 0;
  double leptonPairMassMin = 66;  ///< these two hold where both leptons are charged
  double leptonPairMassMax = 116;
  double missingPt = 0;  ///< of the neutrinos together
  double topPt = 0;
  double topRapidity = anyRapidity;
};

/// What the phase space needs to know of a process. Its legs are the two incoming ones, the boson's two
/// leptons, the tops and the jets.
struct FinalState {
  double sqrtS = 0;
  bool hadronBeams = true;  ///< otherwise the incoming legs have the whole energy
  bool hasBoson = false;
  double bosonMass = 0, bosonWidth = 0;
  bool charged[2]{};  ///< of the boson's leptons
  int tops = 0;
  double topMass = 0;
  int jets = 0;
};

/// Throws InputError if the cuts leave the cross section infinite or the phase space empty.
void checkCuts(const FinalState& state, const PartonCuts& cuts);

}  // namespace bt
