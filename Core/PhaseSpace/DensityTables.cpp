#include <algorithm>
#include <bit>

#include "Core/PhaseSpace/PhaseSpace.h"
#include "Core/PhaseSpace/detail/Grids.h"

namespace bt {
namespace {

using detail::Grids;

void appendGrid(const SamplingDensity::Shares& shares, std::vector<Packed<float>>& records) {
  constexpr int intervals = Grids::intervals;
  const auto height = [&](int knot) { return shares[knot] * intervals * (knot % intervals == 0 ? 2 : 1); };
  float below[intervals]{};
  double sum = 0;
  for (int i = 1; i < intervals; ++i) {
    sum += (height(i - 1) + height(i)) / (2 * intervals);
    below[i] = static_cast<float>(sum);
  }
  Packed<float>* record = &*records.insert(records.end(), Grids::recordsPerGrid, {});
  *record++ = {below[0], below[4], below[8], below[12]};
  for (int i = 0; i < intervals; i += 4) {
    *record++ = {below[i], below[i + 1], below[i + 2], below[i + 3]};
  }
  for (int i = 0; i < intervals; ++i) {
    *record++ = {below[i], static_cast<float>(height(i)), static_cast<float>(height(i + 1) - height(i)), 0};
  }
}

}  // namespace

DensityTables::ChoiceTable DensityTables::tabulate(const std::vector<const SamplingDensity::Shares*>& rows) {
  std::size_t width = 1;
  for (const SamplingDensity::Shares* row : rows) {
    width = std::max(width, std::bit_ceil(row->size()));
  }
  constexpr int steps = detail::Choices::steps;
  std::vector<float> below, share;
  for (const SamplingDensity::Shares* row : rows) {
    double sum = 0;
    int start = 0;
    int later = static_cast<int>(row->size());
    for (const double value : *row) {
      sum += value;
      // No choice is lost, however rare it is.
      const int end = std::clamp(static_cast<int>(round(sum * steps)), start + 1, steps - --later);
      below.push_back(static_cast<float>(start) / steps);
      share.push_back(static_cast<float>(end - start) / steps);
      start = end;
    }
    below.insert(below.end(), width - row->size(), 2.0F);
    share.resize(below.size());
  }
  return {static_cast<int>(width), below, share};
}

DensityTables::DensityTables(const SamplingDensity& density)
    : groupCount_{static_cast<int>(density.groups.size())}, groups_{tabulate({&density.groupShares})} {
  std::vector<const SamplingDensity::Shares*> channels, terms;
  std::vector<Packed<float>> records;
  records.reserve(density.groups.size() * density.groups.front().grids.size() * Grids::recordsPerGrid);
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
