#include "Core/Pdf/detail/Axis.h"

#include <algorithm>

#include "Core/Base/Error.h"

namespace bt::detail {
namespace {

constexpr double mostCells = 4096;

void checkKnots(std::string_view name, const std::vector<double>& knots) {
  const auto usable = [](double knot) { return knot > 0 && isFinite(knot); };
  if (knots.size() < 2 || !std::ranges::all_of(knots, usable) || !std::ranges::is_sorted(knots) ||
      log(knots.back()) <= log(knots[knots.size() - 2])) {
    throw InputError(concat("the knots of ", name, " must be two or more positive numbers that rise"));
  }
}

std::vector<Packed<double>> intervalsBetween(const std::vector<double>& places, bool cubic) {
  const int count = static_cast<int>(places.size()) - 1;
  const auto width = [&](int interval) {
    return interval >= 0 && interval < count ? places[interval + 1] - places[interval] : 0.0;
  };
  std::vector<Packed<double>> intervals;
  intervals.reserve(count);
  for (int interval = 0; interval < count; ++interval) {
    const auto ratioTo = [&](int other) {
      return cubic && width(other) > 0 ? 0.5 * width(interval) / width(other) : 0.0;
    };
    // Knots a rounding error apart can have one logarithm.
    const double divisor = width(interval) > 0 ? width(interval) : 1.0;
    intervals.push_back({places[interval], divisor, ratioTo(interval - 1), ratioTo(interval + 1)});
  }
  return intervals;
}

}  // namespace

Axis::Axis(std::string_view name, const std::vector<double>& knots, bool cubic, bool logarithmic) {
  checkKnots(name, knots);
  std::vector<double> logs(knots.size());
  std::ranges::transform(knots, logs.begin(), [](double knot) { return log(knot); });
  intervals_ = intervalsBetween(logarithmic ? logs : knots, cubic);

  std::vector<double> ends(knots.begin() + 1, knots.end());
  ends.back() = infinity<double>;
  ends_ = ends;

  // With cells no wider than the narrowest interval, one step ends nearly every search.
  const double range = logs.back() - logs.front();
  double cellWidth = range;
  for (std::size_t knot = 1; knot < logs.size(); ++knot) {
    if (logs[knot] > logs[knot - 1]) {
      cellWidth = min(cellWidth, logs[knot] - logs[knot - 1]);
    }
  }
  cellWidth = max(cellWidth, range / mostCells);
  constexpr double roundingMargin = 1e-9;
  std::vector<int> firstIntervals(static_cast<int>(range / cellWidth) + 2);
  int interval = 0;
  for (int cell = 0; cell < std::ssize(firstIntervals); ++cell) {
    const double start = logs.front() + cell * cellWidth - roundingMargin;
    while (interval + 1 < intervals_.size() && logs[interval + 1] < start) {
      ++interval;
    }
    firstIntervals[cell] = interval;
  }
  firstIntervals_ = firstIntervals;

  constants_.first = knots.front();
  constants_.last = knots.back();
  constants_.logFirst = logs.front();
  constants_.cellsPerLog = 1 / cellWidth;
  constants_.logarithmic = logarithmic;
}

AxisView Axis::view(Queue* queue) const {
  AxisView view = constants_;
  view.intervals = spanOf(intervals_, queue);
  view.ends = spanOf(ends_, queue);
  view.firstIntervals = spanOf(firstIntervals_, queue);
  return view;
}

}  // namespace bt::detail
