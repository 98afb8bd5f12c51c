#pragma once

#include "Core/DrellYan/detail/Rates.h"

namespace bt::detail {

/// What one incoming quark adds to its x f at the next order, in units of alpha_s / (2 pi): half the loop,
/// its dipoles integrated over the angle, and the MS-bar counter-term. Items are the knots of a PdfGrid.
/// Catani and Seymour (1997), sections 5.5 and 8; the loop is that of Altarelli, Ellis and Martinelli (1979).
struct CorrectDensities {
  static constexpr KernelInfo info{"drell_yan", "CorrectDensities", Lanes::one, 64};
  static constexpr int steps = 48;

  DensityView densities;
  PairScales scales;
  Span<const double> fractions, masses2;
  Span<double> corrections;  ///< by partonRow, then by item

  BT_KERNEL void operator()(int item) const {
    const double fraction = fractions[item / masses2.size()];
    const double mass2 = masses2[item % masses2.size()];
    const Densities<double> sums = fraction < 1 ? convolve(fraction, mass2) : Densities<double>{};
    for (int row = 0; row < partonRows; ++row) {
      corrections[row * fractions.size() * masses2.size() + item] = sums.rows[row];
    }
  }

private:
  BT_KERNEL Densities<double> convolve(double fraction, double mass2) const {
    const double scale2 = scales.factorisation2(mass2);
    const double logScales = log(mass2 / scale2);
    const double logFraction = log(fraction);
    const double logRest = log(1 - fraction);
    // The terms at x = 1, with what the plus distributions take from below the fraction.
    double atOne = 2 * logRest * (logRest + logScales) + 1.5 * logScales + square(pi<double>) / 3 - 4;
    Densities<double> sums{};
    for (int step = 0; step < steps; ++step) {
      const double u = (step + 0.5) / steps;
      const double logX = logFraction * u * u * u;
      const double x = exp(logX);
      const double width = -3 * u * u * logFraction * x / steps;
      const double logs = 2 * log(1 - x) + logScales;
      const double fromQuark = qcd::cF * ((1 + x * x) / (1 - x) * (logs - logX) + (1 - x));
      const double fromGluon = qcd::tR * ((1 - 2 * x * (1 - x)) * (logs - logX) + 2 * x * (1 - x));
      atOne -= width * 2 * logs / (1 - x);
      const Densities<double> xf = densitiesAt(densities, fraction / x, scale2);
      for (int row = 0; row < partonRows; ++row) {
        sums.rows[row] += width * (fromQuark * xf.rows[row] + fromGluon * xf.rows[partonRow(pdg::gluon)]);
      }
    }
    const Densities<double> xf = densitiesAt(densities, fraction, scale2);
    for (int row = 0; row < partonRows; ++row) {
      sums.rows[row] += qcd::cF * atOne * xf.rows[row];
    }
    return sums;
  }
};

/// In pb for a unit of the cube's volume.
struct NodeRates {
  double total, born, largest;
};

/// Items are the nodes of PairCells.
struct FindPairRates {
  static constexpr KernelInfo info{"drell_yan", "FindPairRates", Lanes::one, 1024};
  PairModel model;
  Span<NodeRates> rates;

  BT_KERNEL void operator()(int node) const {
    const PairPoint point{model, PairCells::node(node)};
    double total = 0;
    point.forChannels(
        [&](const PairChannel& channel, double rate) { total += rate * point.meanRemainder(channel.gluon); });
    rates[node] = {total, point.real ? 0 : point.bornRate(), point.largestRate()};
  }
};

}  // namespace bt::detail
