#include "Core/Shower/detail/CouplingTables.h"

namespace bt::detail {
namespace {

constexpr int cells = 1024;

TableCell cellOf(double a, double b, double c, double d) {
  return {static_cast<float>(a), static_cast<float>(b), static_cast<float>(c), static_cast<float>(d)};
}

}  // namespace

CouplingTables::CouplingTables(const ShowerConfig& config) {
  const RunningCoupling running{config.coupling};
  const auto couplingAt = [&](double logPt2) {
    const double scale = config.scaleFactor * exp(logPt2 / 2);
    return config.cmw ? running.cmwAt(scale) : running.at(scale);
  };

  // The cutoff is on a node, with enough cells below it for the variations.
  const double cutoffLog = 2 * log(config.cutoff);
  logStep_ = 2 * log(highestPt / config.cutoff) / cells;
  const int below = static_cast<int>(2 * log(widestVariation) / logStep_) + 1;
  lowestLog_ = cutoffLog - below * logStep_;
  std::vector<TableCell> byLog;
  double level = 0;
  double coupling = couplingAt(lowestLog_);
  for (int cell = -below; cell <= cells; ++cell) {
    const double next = couplingAt(cutoffLog + (cell + 1) * logStep_);
    const double middle = couplingAt(cutoffLog + (cell + 0.5) * logStep_);
    const double rise = cell < 0 ? 0 : (coupling + 4 * middle + next) / 6 * logStep_ / (2 * pi<double>);
    byLog.push_back(cellOf(coupling, next - coupling, level, rise));
    coupling = next;
    level += rise;
  }
  byLog_ = byLog;

  // The inverse, by Runge-Kutta steps and Hermite's cubic.
  levelStep_ = level / cells;
  const auto slopeAt = [&](double logPt2) { return levelStep_ * 2 * pi<double> / couplingAt(logPt2); };
  std::vector<TableCell> byLevel;
  double logPt2 = cutoffLog;
  double slope = slopeAt(logPt2);
  constexpr double typicalLog = 2.5;  // of a trial's pT^2 / cutoff^2
  tangentSlope_ = slopeAt(cutoffLog + typicalLog) / levelStep_;
  for (int cell = 0; cell <= cells; ++cell) {
    constexpr double betweenNodes = 0.005;
    tangentStart_ = min(tangentStart_, logPt2 - cutoffLog - tangentSlope_ * levelStep_ * cell - betweenNodes);
    const double second = slopeAt(logPt2 + slope / 2);
    const double third = slopeAt(logPt2 + second / 2);
    const double nextLog = logPt2 + (slope + 2 * (second + third) + slopeAt(logPt2 + third)) / 6;
    const double nextSlope = slopeAt(nextLog);
    const double start = exp(logPt2);
    const double end = exp(nextLog);
    byLevel.push_back(cellOf(start, start * slope, 3 * (end - start) - 2 * start * slope - end * nextSlope,
                             2 * (start - end) + start * slope + end * nextSlope));
    logPt2 = nextLog;
    slope = nextSlope;
  }
  byLevel_ = byLevel;
}

double CouplingTables::highestLevel() const {
  return levelStep_ * cells;
}

CouplingView CouplingTables::on(Queue& queue) const {
  return {byLevel_.on(queue),
          byLog_.on(queue),
          static_cast<float>(1 / levelStep_),
          static_cast<float>(1 / logStep_),
          static_cast<float>(lowestLog_),
          static_cast<float>(tangentStart_),
          static_cast<float>(tangentSlope_)};
}

}  // namespace bt::detail
