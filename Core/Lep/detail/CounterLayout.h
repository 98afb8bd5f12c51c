#pragma once

#include <array>
#include <vector>

#include "Core/Compute/Column.h"
#include "Core/Lep/LepMeasurement.h"
#include "Core/Lep/detail/Counters.h"

namespace bt::detail {

/// The counters for a set of measurements: the kernels' tables, and which counters make up a histogram's bin.
class CounterLayout {
public:
  /// Throws InputError for a measurement that fails its check.
  explicit CounterLayout(const std::vector<LepMeasurement>& measurements);

  int slots() const { return slots_; }
  /// Differs between layouts.
  std::int64_t fingerprint() const { return fingerprint_; }

  std::vector<int> slotsOf(const LepMeasurement& measurement, double low, double high) const;
  /// All counters of a variable that those events fill.
  std::vector<int> slotsOf(int variable, LepEvents events) const;

  Span<const LepAxis> axes(Queue& queue) const { return axes_.on(queue); }
  BinLookup bins(Queue& queue) const { return {binEdges_.on(queue), binGuesses_.on(queue)}; }
  SpeciesLookup species(Queue& queue) const {
    return {speciesEntries_.on(queue), hash_.multiplier, hash_.shift};
  }

private:
  int cells(int variable) const;
  std::vector<int> slotsOf(int variable, LepEvents events, const std::vector<int>& cells) const;
  void placeAxes(const std::vector<LepMeasurement>& measurements);
  void hashSpecies();

  std::array<std::vector<double>, LepVariable::count> edges_;
  std::vector<int> codes_;  ///< rising; one for each cell of the species
  int slots_ = 0;
  std::int64_t fingerprint_ = 0;
  Column<LepAxis> axes_;
  Column<double> binEdges_;
  Column<int> binGuesses_;
  Column<Packed<int>> speciesEntries_;
  SpeciesLookup hash_{};
};

}  // namespace bt::detail
