#pragma once

// The shower evolves in a "level": the integral of alpha_s / (2 pi) d log pT^2 from the cutoff up. In it the
// overestimated rate is constant, so the running of the coupling costs no veto.

#include "Core/Compute/Column.h"
#include "Core/Compute/Math.h"
#include "Core/Shower/DipoleShower.h"

namespace bt::detail {

/// Four coefficients for one step of a table.
struct alignas(16) TableCell {
  float a, b, c, d;
};

struct CouplingView {
  Span<const TableCell> byLevel;  ///< pT^2 as a cubic
  Span<const TableCell> byLog;    ///< the coupling and the level, each with its rise
  float cellsPerLevel, cellsPerLog, lowestLog;
  float tangentStart, tangentSlope;  ///< a line in the level that stays below log(pT^2 / cutoff^2)

  template <class Real>
  BT_KERNEL Real pt2At(Real level) const {
    const auto [cell, rest] = find(byLevel, level * cellsPerLevel);
    return fma(fma(fma(cell.d, rest, cell.c), rest, cell.b), rest, cell.a);
  }

  template <class Real>
  BT_KERNEL Real couplingAt(Real logPt2) const {
    const auto [cell, rest] = find(byLog, (logPt2 - lowestLog) * cellsPerLog);
    return fma(cell.b, rest, cell.a);
  }

  template <class Real>
  BT_KERNEL Real levelAt(Real logPt2) const {
    const auto [cell, rest] = find(byLog, (logPt2 - lowestLog) * cellsPerLog);
    return fma(cell.d, rest, cell.c);
  }

private:
  template <class Real>
  struct Place {
    Quad<Real> cell;
    Real rest;
  };

  template <class Real>
  BT_KERNEL static Place<Real> find(Span<const TableCell> table, Real position) {
    const Real inside = clamp(position, 0.0F, static_cast<float>(table.size() - 1));
    const Real whole = floor(inside);
    return {gatherQuad(table, convert<int>(whole), 0), inside - whole};
  }
};

class CouplingTables {
public:
  /// The largest factor of a variation, and the inverse of the smallest.
  static constexpr double widestVariation = 10;
  /// No emission is harder [GeV].
  static constexpr double highestPt = 1e6;

  explicit CouplingTables(const ShowerConfig& config);

  CouplingView on(Queue& queue) const;
  /// That of highestPt.
  double highestLevel() const;

private:
  Column<TableCell> byLevel_, byLog_;
  double levelStep_ = 0, logStep_ = 0, lowestLog_ = 0;
  double tangentStart_ = 0, tangentSlope_ = 0;
};

}  // namespace bt::detail
