#include <algorithm>
#include <bit>

#include "Core/PhaseSpace/PhaseSpace.h"
#include "Core/PhaseSpace/detail/Grids.h"

namespace bt {
namespace {

using detail::Grids;

void appendGrid(const SamplingDensity::Shares& shares, std::vector<Packed<double>>& records) {
  constexpr int intervals = Grids::intervals;
  const auto height = [&](int knot) { return shares[knot] * intervals * (knot % intervals == 0 ? 2 : 1); };
  double below[intervals]{};
  for (int i = 1; i < intervals; ++i) {
    below[i] = below[i - 1] + (height(i - 1) + height(i)) / (2 * intervals);
  }
  records.push_back({below[0], below[4], below[8], below[12]});
  for (int i = 0; i < intervals; i += 4) {
    records.push_back({below[i], below[i + 1], below[i + 2], below[i + 3]});
  }
  for (int i = 0; i < intervals; ++i) {
    records.push_back({below[i], height(i), height(i + 1) - height(i), 0});
  }
}

}  // namespace

DensityTables::ChoiceTable DensityTables::tabulate(const std::vector<const SamplingDensity::Shares*>& rows) {
  std::size_t width = 1;
  for (const SamplingDensity::Shares* row : rows) {
    width = std::max(width, std::bit_ceil(row->size()));
  }
  std::vector<double> below, share;
  for (const SamplingDensity::Shares* row : rows) {
    double sum = 0;
    for (const double value : *row) {
      below.push_back(sum);
      share.push_back(value);
      sum += value;
    }
    below.insert(below.end(), width - row->size(), 2.0);
    share.resize(below.size());
  }
  return {static_cast<int>(width), below, share};
}

DensityTables::DensityTables(const SamplingDensity& density)
    : groupCount_{static_cast<int>(density.groups.size())}, groups_{tabulate({&density.groupShares})} {
  std::vector<const SamplingDensity::Shares*> channels, terms;
  std::vector<Packed<double>> records;
  for (const SamplingDensity::Group& group : density.groups) {
    channels.push_back(&group.channels);
    terms.push_back(&group.terms);
    for (const SamplingDensity::Shares& grid : group.grids) {
      appendGrid(grid, records);
    }
  }
  channels_ = tabulate(channels);
  terms_ = tabulate(terms);
  grids_ = records;
}

}  // namespace bt
