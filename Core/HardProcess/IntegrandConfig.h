#pragma once

#include <string>

#include "Core/PhaseSpace/FinalState.h"
#include "Core/Process/StandardModel.h"

namespace bt {

struct ScaleChoice {
  enum class Kind {
    fixed,
    halfHt,       ///< half the sum of the final particles' transverse masses
    halfHtPrime,  ///< the same, with the lepton pair as one particle
    mass,         ///< of the whole final state
  };

  Kind kind = Kind::halfHtPrime;
  double value = 0;  ///< in GeV, if fixed
  double renormalisationFactor = 1, factorisationFactor = 1;
};

/// Events are made more often by (1 + variable / reference)^power, and their weights undo it.
struct Bias {
  enum class Variable { none, leadingJetPt, ht, mass };

  Variable variable = Variable::none;
  double power = 2;
  double reference = 100;  ///< in GeV
};

enum class HelicityMode { automatic, summed, sampled };

struct IntegrandConfig {
  std::string process = "p p > e+ e- j";
  int flavours = 5;  ///< in p and j
  double sqrtS = 13000;
  StandardModel model;
  double alphaS = 0.118;  ///< at the Z mass, for lepton beams; protons take their densities'
  PartonCuts cuts;
  ScaleChoice scale;
  Bias bias;
  HelicityMode helicities = HelicityMode::automatic;
};

}  // namespace bt
