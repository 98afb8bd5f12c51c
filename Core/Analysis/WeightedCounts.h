#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "Core/Analysis/Fills.h"
#include "Core/Analysis/SavedSums.h"
#include "Core/Compute/Queue.h"
#include "Core/Data/EventInfo.h"

namespace bt {

/// Exact sums of the events' weights and of their squares in many counters, filled by kernels.
///
/// A weight is cut into digits on one fixed binary grid, and each digit that occurs has a table of integers.
/// Weights of 1 and -1 thus cost two additions for a fill, and any others about six.
class WeightedCounts {
public:
  struct Sums {
    double sumW = 0, sumW2 = 0;
  };

  explicit WeightedCounts(int slots) : slots_{slots} {}

  /// The lists are of the same events. Without `info` every weight is 1. Throws InputError for a weight that
  /// is not finite, or if the events' variations differ.
  void add(Queue& queue, std::initializer_list<Fills> lists, const EventInfo* info);
  void merge(const WeightedCounts& other);

  std::vector<std::string> variationNames() const { return names_.value_or(std::vector<std::string>{}); }
  /// Over the given counters. Weight 0 is the nominal one, and the variations follow.
  Sums sums(int weight, std::span<const int> slots) const;

  void save(SumsWriter& words) const;
  /// Adds what was saved. Throws InputError if it does not fit.
  void load(SumsReader& words);

private:
  using Total = __int128_t;

  void expectNames(const std::vector<std::string>& names);
  std::vector<Total>& table(int column);

  int slots_;
  std::optional<std::vector<std::string>> names_;  ///< unknown before the first event
  std::map<int, std::vector<Total>> tables_;       ///< by detail::DigitColumn::number
};

}  // namespace bt
