#pragma once

#include <cstdint>
#include <vector>

#include "Core/Analysis/SavedSums.h"

namespace bt {

/// A sum of doubles of any size and sign with no rounding at all, so that their order cannot matter.
/// It is a long fixed-point number, of which only the digits in use are stored.
class ExactSum {
public:
  void add(double term);
  void merge(const ExactSum& other);

  /// The nearest double. Infinite and NaN terms act as in a plain sum.
  double value() const;

  void save(SumsWriter& words) const;
  static ExactSum load(SumsReader& words);

private:
  /// Makes room for the digits from `first` up to `end`.
  void cover(int first, int end);
  /// Leaves every digit below 2^32 in size and of the sum's sign, with no zeros at either end.
  void normalise();

  /// Digit i counts units of 2^(32 (first_ + i) - 1074). Its spare bits let carries wait.
  std::vector<std::int64_t> digits_;
  int first_ = 0;
  int termsSinceCarry_ = 0;
  int infinities_ = 0;  ///< bit 0 for a positive one, bit 1 for a negative one; NaN sets both
};

}  // namespace bt
