#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "Core/Analysis/ExactSum.h"

namespace bt {

/// The weighted moments of some entries.
struct Moments {
  std::int64_t entries = 0;
  ExactSum sumW, sumW2, sumWX, sumWX2;

  void add(double x, double weight);
  void merge(const Moments& other);
  /// Both are 0 without any weight.
  double mean() const;
  double width() const;
};

/// A weighted histogram in one dimension. Its contents do not depend on the order of fills and merges.
class Histogram {
public:
  /// The edges must pass checkEdges.
  Histogram(std::string name, std::string title, std::vector<double> edges);

  /// A bin includes its lower edge. A NaN x belongs to no bin.
  void fill(double x, double weight = 1);
  /// Throws InputError if the edges differ.
  void merge(const Histogram& other);

  const std::string& name() const { return name_; }
  const std::string& title() const { return title_; }
  const std::vector<double>& edges() const { return edges_; }
  /// The underflow, then the bins between the edges, then the overflow.
  const std::vector<Moments>& bins() const { return bins_; }
  /// The fills whose x was NaN; their x counts as 0.
  const Moments& unplaced() const { return unplaced_; }
  /// Of all bins, with underflow and overflow.
  Moments total() const;

  void save(SumsWriter& words) const;
  /// Adds what a histogram with the same edges has saved. Throws InputError for anything else.
  void load(SumsReader& words);

private:
  std::string name_;
  std::string title_;
  std::vector<double> edges_;
  std::vector<Moments> bins_;
  Moments unplaced_;
};

/// Throws InputError unless there are two edges or more, finite and rising.
void checkEdges(const std::string& name, const std::vector<double>& edges);

std::vector<double> evenEdges(int bins, double low, double high);

/// Values with errors, one for each of a histogram's bins(). A bin without a value has NaN.
struct Estimate {
  std::string name;
  std::string title;
  std::vector<double> edges;
  std::vector<double> values, errors;
};

/// part / whole with binomial errors, where every fill of `part` is also one of `whole`.
Estimate shareOf(std::string name, std::string title, const Histogram& part, const Histogram& whole);

}  // namespace bt
