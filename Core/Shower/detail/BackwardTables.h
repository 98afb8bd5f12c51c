#pragma once

// Parton densities as backward evolution needs them: in float, by the shower's level, never 0, and with
// bounds on their ratios. The logarithm of x f is bilinear in log(x / (1 - x)) and the level, so a ratio is
// largest at a node, and the bounds hold exactly.

#include "Core/Pdf/Pdf.h"
#include "Core/Shower/detail/CouplingTables.h"
#include "Core/Species/PdgCode.h"

namespace bt::detail {

struct BackwardView {
  /// After the rows of Partons.h come the sums of all quarks and of all antiquarks.
  static constexpr int gluonRow = partonRow(pdg::gluon), quarksRow = partonRows, rows = partonRows + 2;
  static constexpr int xCells = 160, levelCells = 64;
  /// The grid spans x from 1e-7, below which densities stay as they are, to largestFraction.
  static constexpr float lowestLogit = -16, logitStep = 0.129F;
  /// No emission takes a parton beyond this share of its beam's momentum.
  static constexpr float largestFraction = 0.99F;
  /// A bound holds this many cells down from the level where it is read.
  static constexpr int boundCells = 3;
  /// No quark is rarer than this beside the gluon. So one that has no density, as a heavy quark below its
  /// threshold, turns into a gluon at a rate that is high but finite.
  static constexpr float rarestQuark = 5e-4F;

  Span<const TableCell> logs;
  /// `a` bounds the ratio of the parton's own density at any higher x, and `b` that of the parton it may
  /// come from: the gluon for a quark, and either sum for the gluon.
  Span<const TableCell> bounds;
  float cellsPerLevel = 0;

  template <class Real>
  struct Place {
    IntOf<Real> cell;
    Real rest;
  };

  template <class Real>
  BT_KERNEL static Place<Real> placeOfFraction(Real x) {
    return placeIn(xCells, (log(x / (1.0F - x)) - lowestLogit) * (1 / logitStep));
  }

  template <class Real>
  BT_KERNEL Place<Real> placeOfLevel(Real level) const {
    return placeIn(levelCells, level * cellsPerLevel);
  }

  template <class Real>
  BT_KERNEL Real logDensity(IntOf<Real> row, const Place<Real>& x, const Place<Real>& level) const {
    const Quad<Real> cell = gatherQuad(logs, index(row, level.cell, x.cell), 0);
    return fma(fma(cell.d, x.rest, cell.c), level.rest, fma(cell.b, x.rest, cell.a));
  }

  template <class Int>
  BT_KERNEL static Int index(Int row, Int levelCell, Int xCell) {
    return (row * levelCells + levelCell) * xCells + xCell;
  }

private:
  template <class Real>
  BT_KERNEL static Place<Real> placeIn(int cells, Real position) {
    const Real inside = clamp(position, 0.0F, static_cast<float>(cells));
    const Real whole = min(floor(inside), static_cast<float>(cells - 1));
    return {convert<int>(whole), inside - whole};
  }
};

class BackwardTables {
public:
  /// The densities are those at the scale pT, or at the set's lowest scale if that is higher.
  BackwardTables(const Pdf& pdf, const CouplingTables& coupling);

  BackwardView on(Queue& queue) const { return {logs_.on(queue), bounds_.on(queue), cellsPerLevel_}; }

private:
  Column<TableCell> logs_, bounds_;
  float cellsPerLevel_;
};

}  // namespace bt::detail
