#pragma once

// What the validations of V0s and of clusters share. Every event counts once, whatever its weight.

#include <string_view>
#include <utility>

#include "Core/Analysis/Histogram.h"

namespace bt {

struct MassAxis {
  int bins = 100;
  double low = 0, high = 1;
};

/// Histograms that merge and save together. Every figure is derived from them.
class ValidationHistograms {
public:
  using Counts = std::vector<std::pair<std::string, std::int64_t>>;
  using Figures = std::vector<std::pair<std::string, double>>;

  const std::vector<Histogram>& histograms() const { return histograms_; }

  void merge(const ValidationHistograms& other);
  std::string save() const;
  void load(std::string_view saved);

protected:
  explicit ValidationHistograms(std::vector<Histogram> histograms) : histograms_{std::move(histograms)} {}

  void fill(int histogram, double x) { histograms_[histogram].fill(x); }
  std::int64_t count(int histogram) const { return histograms_[histogram].total().entries; }
  double entries(int histogram) const { return static_cast<double>(count(histogram)); }
  /// 0 if the whole is empty.
  double share(int part, int whole) const { return entries(whole) > 0 ? entries(part) / entries(whole) : 0; }
  /// Adds the figures of the peak in a histogram of masses, if it has one.
  void addPeak(int histogram, Figures& figures) const;

  /// Throws InputError unless `row`, which counts within an event, is below `rows`.
  static int checkedRow(int row, int rows, const char* what);

private:
  std::vector<Histogram> histograms_;
};

}  // namespace bt
