#pragma once

#include <span>
#include <vector>

#include "Core/Amplitude/detail/ColourBasis.h"

namespace bt::amplitude {

/// How most primitives follow from the others, with real factors that are the same for all spin states. The
/// relations are those of Bern, Carrasco and Johansson (arXiv:0805.3993), which Johansson and Ochirov extend
/// to quarks (arXiv:1507.00332). They hold in QCD without a top width.
///
/// With an ordering (1, alpha, beta, n) in which alpha has only gluons, the sum over all shuffles of alpha
/// and beta of F A vanishes. F adds up K_i.K_j for each i in alpha and each j before it.
struct GluonRelations {
  std::vector<int> independent;  ///< places among the chosen primitives
  /// The entries of Operation::invariants, and the slots that they fill.
  std::vector<Indices> products, sums;
  /// The entries of Operation::relate. A row needs only independent primitives and those of earlier rows.
  std::vector<Indices> rows;

  int factors() const { return static_cast<int>(products.size() + sums.size()); }
};

/// With one quark line or none, three partons stay together in all independent primitives. A bit for each.
unsigned fixedPartons(const Legs& legs);

GluonRelations relationsAmong(const Legs& legs, const ColourBasis& basis, std::span<const int> chosen);

}  // namespace bt::amplitude
