#pragma once

#include "Core/Generator/Annihilation.h"
#include "Core/Generator/detail/MatrixElements.h"

namespace bt::detail {

/// What one flavour adds to the cross section, in pb.
struct FlavourRates {
  QuarkLine<double> line{};
  double born = 0;
  double total = 0, error = 0;
  /// The two-parton events, whose quarks go as (1 - cos)^2, 1 - cos^2 and (1 + cos)^2.
  double twoPartons[3] = {};
  double realFactor = 0;  ///< turns a matrix element times foldedVolume into pb
  double realBound = 0;   ///< on the size of hardRemainder times realFactor; only for Order::nlo
};

/// The flavour must be open. `alphaS` is at the renormalisation scale.
FlavourRates flavourRates(const AnnihilationConfig& config, int flavour, double mass, double alphaS);

}  // namespace bt::detail
