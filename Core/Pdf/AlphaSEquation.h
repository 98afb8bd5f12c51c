#pragma once

#include <array>
#include <vector>

#include "Core/Pdf/PdfGrid.h"

namespace bt {

/// The renormalisation group equation of alpha_s, with a starting value. Masses and scales are in GeV.
struct AlphaSEquation {
  int loops = 5;  ///< 0, a constant, to 5
  double zMass = 91.1876;
  double referenceScale = 91.1876, referenceValue = 0.118;
  /// Of d, u, s, c, b, t. A mass is the MS-bar mass at its threshold.
  std::array<double, 6> masses{}, thresholds{};
  int flavours = 5;  ///< the most, or the only number
  bool fixedFlavours = false;
  std::vector<double> q2;  ///< the knots, as in AlphaSTable; LHAPDF's own if empty
};

/// The table that LHAPDF makes for a set of type "ode".
AlphaSTable solve(const AlphaSEquation& equation);

}  // namespace bt
