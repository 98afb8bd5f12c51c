#include "Core/Shower/detail/BackwardTables.h"

#include "Core/Pdf/detail/DensityLanes.h"

namespace bt::detail {
namespace {

using View = BackwardView;

constexpr int xNodes = View::xCells + 1, levelNodes = View::levelCells + 1;
constexpr int points = xNodes * levelNodes;
/// Ratios beyond these occur only where a density is noise. They keep the number of trials finite.
constexpr double largestOwnRatio = 30, largestSourceRatio = 3e4;

int nodeOf(int row, int level, int x) {
  return row * points + level * xNodes + x;
}

/// x f by nodeOf, with the sums and the floors.
std::vector<double> densitiesAtNodes(const Pdf& pdf, const CouplingTables& coupling) {
  Queue host{Device{{.backend = "cpu"}}};
  const CouplingView scales = coupling.on(host);
  const double lowestQ2 = pdf.densityView(host).q2.first;
  std::vector<double> x(points), q2(points), xf(std::size_t{View::rows} * points);
  for (int point = 0; point < points; ++point) {
    const int level = point / xNodes;
    x[point] =
        level > 0 ? x[point % xNodes] : 1 / (1 + exp(-(View::lowestLogit + double{View::logitStep} * point)));
    const auto atLevel = static_cast<float>(coupling.highestLevel() * level / View::levelCells);
    q2[point] = max(double{scales.pt2At(atLevel)}, lowestQ2);
  }
  pdf.densities(host, {x.data(), points}, {q2.data(), points}, {xf.data(), partonRows * points});
  host.finish();

  constexpr double smallest = 1e-12, largest = 1e12, rarestGluon = 1e-3;
  for (int point = 0; point < points; ++point) {
    const auto at = [&](int row) -> double& { return xf[row * points + point]; };
    at(View::quarksRow) = at(View::quarksRow + 1) = smallest;
    for (int flavour = pdg::down; flavour <= pdg::bottom; ++flavour) {
      at(View::quarksRow) += clamp(at(partonRow(flavour)), 0.0, largest);
      at(View::quarksRow + 1) += clamp(at(partonRow(-flavour)), 0.0, largest);
    }
    const double quarks = at(View::quarksRow) + at(View::quarksRow + 1);
    const double gluon = clamp(at(View::gluonRow), rarestGluon * quarks, largest);
    for (int row = 0; row < partonRows; ++row) {
      at(row) = row == View::gluonRow ? gluon : clamp(at(row), View::rarestQuark * gluon, largest);
    }
  }
  return xf;
}

std::vector<TableCell> tabulateLogs(const std::vector<double>& xf) {
  std::vector<float> logs(xf.size());
  for (std::size_t node = 0; node < xf.size(); ++node) {
    logs[node] = log(static_cast<float>(xf[node]));
  }
  std::vector<TableCell> cells;
  for (int row = 0; row < View::rows; ++row) {
    for (int level = 0; level < View::levelCells; ++level) {
      for (int x = 0; x < View::xCells; ++x) {
        const float* low = &logs[nodeOf(row, level, x)];
        const float* high = &logs[nodeOf(row, level + 1, x)];
        cells.push_back({low[0], low[1] - low[0], high[0] - low[0], (high[1] - high[0]) - (low[1] - low[0])});
      }
    }
  }
  return cells;
}

std::vector<TableCell> tabulateBounds(const std::vector<double>& xf) {
  std::vector<TableCell> cells(std::size_t{partonRows} * View::levelCells * View::xCells);
  for (int row = 0; row < partonRows; ++row) {
    for (int level = 0; level < levelNodes; ++level) {
      const auto source = [&](int x) {
        return row != View::gluonRow
                   ? xf[nodeOf(View::gluonRow, level, x)]
                   : max(xf[nodeOf(View::quarksRow, level, x)], xf[nodeOf(View::quarksRow + 1, level, x)]);
      };
      double ownAbove = 0;
      double sourceAbove = 0;
      for (int x = View::xCells - 1; x >= 0; --x) {
        const double* own = &xf[nodeOf(row, level, x)];
        ownAbove = max(ownAbove, own[1]);
        sourceAbove = max(sourceAbove, source(x + 1));
        const double least = min(own[0], own[1]);
        const auto ownRatio = static_cast<float>(min(ownAbove / least, largestOwnRatio));
        const auto sourceRatio =
            static_cast<float>(min(max(sourceAbove / least, source(x) / own[0]), largestSourceRatio));
        // A node belongs to the cells on both sides, and to those that reach down to them.
        for (int cell = max(level - 1, 0); cell <= min(level + View::boundCells, View::levelCells - 1);
             ++cell) {
          TableCell& bound = cells[View::index(row, cell, x)];
          bound.a = max(bound.a, ownRatio);
          bound.b = max(bound.b, sourceRatio);
        }
      }
    }
  }
  return cells;
}

}  // namespace

BackwardTables::BackwardTables(const Pdf& pdf, const CouplingTables& coupling)
    : cellsPerLevel_{static_cast<float>(View::levelCells / coupling.highestLevel())} {
  const std::vector<double> xf = densitiesAtNodes(pdf, coupling);
  logs_ = tabulateLogs(xf);
  bounds_ = tabulateBounds(xf);
}

}  // namespace bt::detail
