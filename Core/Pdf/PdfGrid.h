#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <variant>
#include <vector>

#include "Core/Pdf/Partons.h"

namespace bt {

/// alpha_s at knots of Q^2 [GeV^2]. The knots rise; a threshold's comes twice, with the value on each side.
struct AlphaSTable {
  std::vector<double> q2, values;
};

/// alpha_s as a series in 1 / log(Q^2 / Lambda^2).
struct AlphaSSeries {
  struct Range {
    double aboveQ2 = 0;  ///< the last range that starts below Q^2 applies, or else the first
    int flavours = 5;
    double lambda = 0;  ///< GeV
  };
  int loops = 1;  ///< 1 to 4
  std::vector<Range> ranges;
};

/// The numbers of one member of a set of parton densities, and the rules for the points between and beyond.
struct PdfGrid {
  enum class Extrapolation {
    continuation,  ///< the MSTW scheme: powers of x and Q^2, and 0 above the last x
    nearest,       ///< the value at the edge
  };

  int particle = 2212;  ///< the hadron's PDG code
  /// Positive and rising, two or more of each; Q^2 in GeV^2. A knot that comes twice parts two blocks, which
  /// are interpolated apart.
  std::vector<double> x, q2;
  /// x f(x, Q) by partonRow, each [xKnot * q2.size() + q2Knot]; empty for a parton that the set lacks.
  std::array<std::vector<double>, partonRows> xf;

  bool cubic = true;        ///< or linear
  bool logarithmic = true;  ///< interpolate in log x and log Q^2, or in x and Q^2
  Extrapolation extrapolation = Extrapolation::continuation;
  double lowestValue = -std::numeric_limits<double>::infinity();  ///< smaller densities are raised to it

  std::variant<AlphaSTable, AlphaSSeries> alphaS;
};

/// A hash of all that the grid holds.
std::uint64_t fingerprint(const PdfGrid& grid);

}  // namespace bt
