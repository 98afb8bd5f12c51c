#include "Core/PhaseSpace/FinalState.h"

#include <algorithm>

#include "Core/Base/Error.h"
#include "Core/Compute/Lane.h"

namespace bt {
namespace {

void refuseDivergence(const FinalState& state, const PartonCuts& cuts) {
  const auto refuse = [](const char* cause, const char* remedy) {
    throw InputError(concat("the cuts leave the cross section infinite, through ", cause, "; set ", remedy));
  };
  const bool radiates = state.hadronBeams || state.jets + state.tops > 2;
  const bool pairsAreMassive = state.jets >= 2 && cuts.jetPairMass > 0;
  if (state.jets > 0 && cuts.jetPt <= 0 && (state.hadronBeams || (radiates && !pairsAreMassive))) {
    refuse("soft jets", "min_jet_pt above 0");
  }
  const bool splits = state.jets >= 2 && state.jets + state.tops + (state.hasBoson ? 1 : 0) > 2;
  if (splits && cuts.jetDeltaR <= 0 && !pairsAreMassive) {
    refuse("collinear jets", "min_jet_delta_r or min_jet_pair_mass above 0");
  }
  if (state.charged[0] && state.charged[1] && cuts.leptonPairMassMin <= 0) {
    refuse("the photon's pole", "min_lepton_pair_mass above 0");
  }
}

void refuseEmptiness(const FinalState& state, const PartonCuts& cuts) {
  const auto refuse = [](const std::string& cause) {
    throw InputError(concat("the cuts leave no phase space: ", cause));
  };
  const int leptons = (state.charged[0] ? 1 : 0) + (state.charged[1] ? 1 : 0);
  double leptonEnergy = leptons * cuts.leptonPt + (state.hasBoson && leptons < 2 ? cuts.missingPt : 0);
  if (state.hasBoson && leptons < 2 && state.jets + state.tops == 0) {
    if (leptons == 0 && cuts.missingPt > 0) {
      refuse("without jets, two neutrinos cannot pass min_missing_pt");
    }
    leptonEnergy = 2 * std::max(leptons * cuts.leptonPt, cuts.missingPt);
  }
  if (leptons == 2) {
    if (cuts.leptonPairMassMax <= cuts.leptonPairMassMin) {
      refuse(concat("max_lepton_pair_mass, ", cuts.leptonPairMassMax,
                    " GeV, is not above min_lepton_pair_mass, ", cuts.leptonPairMassMin, " GeV"));
    }
    if (state.jets + state.tops == 0 && 2 * cuts.leptonPt >= cuts.leptonPairMassMax) {
      refuse("without jets, min_lepton_pt must be under half of max_lepton_pair_mass");
    }
    leptonEnergy = std::max(leptonEnergy, cuts.leptonPairMassMin);
  }
  if (state.jets == 1 && state.tops == 0 && leptons == 0) {
    leptonEnergy = std::max(leptonEnergy, 2 * std::max(cuts.missingPt, cuts.jetPt) - cuts.jetPt);
  }
  const int jetPairs = state.jets * (state.jets - 1) / 2;
  const double energy = leptonEnergy + state.tops * sqrt(square(state.topMass) + square(cuts.topPt)) +
                        std::max(state.jets * cuts.jetPt, sqrt(1.0 * jetPairs) * cuts.jetPairMass);
  if (energy >= state.sqrtS) {
    refuse(concat("with its masses the final state needs more than ", energy, " GeV, and sqrt_s is ",
                  state.sqrtS, " GeV"));
  }
}

}  // namespace

void checkCuts(const FinalState& state, const PartonCuts& cuts) {
  refuseDivergence(state, cuts);
  refuseEmptiness(state, cuts);
}

}  // namespace bt
