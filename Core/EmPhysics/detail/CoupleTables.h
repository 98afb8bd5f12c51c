#pragma once

#include <vector>

#include "Core/EmPhysics/Thresholds.h"
#include "Core/EmPhysics/detail/Layout.h"

namespace bt::em::detail {

/// One couple's rows of the tables of EmView.
struct CoupleTables {
  std::vector<LeptonConstants> constants;
  std::vector<Node> slowing, leptonRates, rangeGuesses;
  std::vector<float> bremsstrahlungSpectra;
  std::vector<Node> photonRates;
  std::vector<Shells> shells;
  std::vector<float> pairSpectra, rayleighSpectra;
};

CoupleTables tabulate(const Material& material, const Thresholds& thresholds);

}  // namespace bt::em::detail
