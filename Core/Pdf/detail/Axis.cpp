#include "Core/Pdf/detail/Axis.h"

#include <algorithm>

#include "Core/Base/Error.h"

namespace bt::detail {
namespace {

constexpr int mostCells = 4096;

void checkKnots(std::string_view name, const std::vector<double>& knots) {
  const auto usable = [](double knot) { return knot > 0 && isFinite(knot); };
  if (knots.size() < 2 || !std::ranges::all_of(knots, usable) || !std::ranges::is_sorted(knots) ||
      knots.back() == knots.front()) {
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

/// The widest cells that hold two knots at most, if there need not be too many.
int cellShiftFor(const std::vector<double>& knots) {
  const auto cellOf = [&](double value, int shift) {
    return (searchKey(value) - searchKey(knots[0])) >> shift;
  };
  const auto crowded = [&](int shift) {
    for (std::size_t knot = 2; knot < knots.size(); ++knot) {
      if (cellOf(knots[knot - 2], shift) == cellOf(knots[knot], shift)) {
        return true;
      }
    }
    return false;
  };
  int shift = 30;
  while (shift > 0 && crowded(shift) && cellOf(knots.back(), shift - 1) < mostCells) {
    --shift;
  }
  return shift;
}

}  // namespace

Axis::Axis(std::string_view name, const std::vector<double>& knots, bool cubic, bool logarithmic) {
  checkKnots(name, knots);
  std::vector<double> logs(knots.size());
  std::ranges::transform(knots, logs.begin(), [](double knot) { return log(knot); });
  intervals_ = intervalsBetween(logarithmic ? logs : knots, cubic);

  std::vector<double> ends(knots.begin() + 1, knots.end());
  std::ranges::replace(ends, knots.back(), infinity<double>);
  ends_ = ends;

  constants_.firstKey = searchKey(knots.front());
  constants_.cellShift = cellShiftFor(knots);
  const auto cellOf = [&](double value) {
    return (searchKey(value) - constants_.firstKey) >> constants_.cellShift;
  };
  const auto endOf = [&](std::size_t interval) { return ends[std::min(interval, ends.size() - 1)]; };
  std::vector<Packed<double>> cells;
  std::size_t interval = 0;
  for (int cell = 0; cell <= cellOf(knots.back()); ++cell) {
    while (cellOf(knots[interval + 1]) < cell) {
      ++interval;
    }
    cells.push_back(
        {static_cast<double>(interval), endOf(interval), endOf(interval + 1), endOf(interval + 2)});
  }
  cells_ = cells;

  constants_.first = knots.front();
  constants_.last = knots.back();
  constants_.logarithmic = logarithmic;
}

AxisView Axis::view(Queue* queue) const {
  AxisView view = constants_;
  view.intervals = spanOf(intervals_, queue);
  view.ends = spanOf(ends_, queue);
  view.cells = spanOf(cells_, queue);
  return view;
}

}  // namespace bt::detail
