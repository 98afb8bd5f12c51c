#include "Core/Pdf/detail/Tables.h"

#include <algorithm>

#include "Core/Base/Error.h"
#include "Core/Pdf/detail/BetaFunction.h"

namespace bt::detail {

DensityTables::DensityTables(const PdfGrid& grid)
    : x_{"x", grid.x, grid.cubic, grid.logarithmic}, q2_{"Q^2", grid.q2, grid.cubic, grid.logarithmic} {
  const std::size_t scales = grid.q2.size();
  for (int row = 0; row < partonRows; ++row) {
    const std::vector<double>& values = grid.xf[row];
    if (!values.empty() && values.size() != grid.x.size() * scales) {
      throw InputError(concat("a parton has ", values.size(), " values for ", grid.x.size(),
                              " knots of x and ", scales, " of Q^2"));
    }
    constants_.lowest[row] = values.empty() ? 0 : grid.lowestValue;
  }

  const std::size_t xStride = (scales + 2) * partonGroups;
  const auto packed = values_.reset(static_cast<std::int64_t>((grid.x.size() + 2) * xStride));
  std::ranges::fill(packed, Packed<double>{});
  for (std::size_t xKnot = 0; xKnot < grid.x.size(); ++xKnot) {
    for (std::size_t q2Knot = 0; q2Knot < scales; ++q2Knot) {
      const auto value = [&](int row) {
        return row < partonRows && !grid.xf[row].empty() ? grid.xf[row][xKnot * scales + q2Knot] : 0.0;
      };
      for (int group = 0; group < partonGroups; ++group) {
        packed[(xKnot + 1) * xStride + (q2Knot + 1) * partonGroups + group] = {
            value(4 * group), value(4 * group + 1), value(4 * group + 2), value(4 * group + 3)};
      }
    }
  }
  constants_.xStride = static_cast<int>(xStride);
  constants_.continuation = grid.extrapolation == PdfGrid::Extrapolation::continuation;
  constants_.secondX = *std::ranges::upper_bound(grid.x, grid.x.front());
  constants_.secondLastQ2 = *std::prev(std::ranges::lower_bound(grid.q2, grid.q2.back()));
}

DensityView DensityTables::view(Queue* queue) const {
  DensityView view = constants_;
  view.x = x_.view(queue);
  view.q2 = q2_.view(queue);
  view.values = spanOf(values_, queue);
  return view;
}

AlphaSTables::AlphaSTables(const AlphaSTable& table)
    : q2_{std::in_place, "alpha_s", table.q2, /*cubic=*/true, /*logarithmic=*/true} {
  const std::vector<double>& values = table.values;
  if (values.size() != table.q2.size()) {
    throw InputError(concat("alpha_s has ", values.size(), " values for ", table.q2.size(), " knots"));
  }
  std::vector<Packed<double>> around;
  for (std::size_t knot = 0; knot + 1 < values.size(); ++knot) {
    around.push_back({knot > 0 ? values[knot - 1] : 0.0, values[knot], values[knot + 1],
                      knot + 2 < values.size() ? values[knot + 2] : 0.0});
  }
  values_ = around;
  const auto second = std::ranges::upper_bound(table.q2, table.q2[0]) - table.q2.begin();
  constants_.firstValue = values[0];
  constants_.firstPower = log(values[second] / values[0]) / log(table.q2[second] / table.q2[0]);
}

AlphaSTables::AlphaSTables(const AlphaSSeries& series) {
  if (series.loops < 1 || series.loops > 4 || series.ranges.empty()) {
    throw InputError("a series for alpha_s needs a Lambda, and one to four loops");
  }
  std::vector<SeriesRange> ranges;
  for (const AlphaSSeries::Range& range : series.ranges) {
    const auto b = betaCoefficients(range.flavours);
    const double b0Squared = square(b[0]);
    ranges.push_back({range.aboveQ2, square(range.lambda), b[0], b[1] / b0Squared, b[2] / (b0Squared * b[0]),
                      b[3] / square(b0Squared)});
  }
  ranges_ = ranges;
  constants_.loops = series.loops;
}

AlphaSView AlphaSTables::view(Queue* queue) const {
  AlphaSView view = constants_;
  if (q2_) {
    view.q2 = q2_->view(queue);
    view.values = spanOf(values_, queue);
  } else {
    view.ranges = spanOf(ranges_, queue);
  }
  return view;
}

}  // namespace bt::detail
