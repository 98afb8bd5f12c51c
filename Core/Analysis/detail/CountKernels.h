#pragma once

#include "Core/Analysis/Fills.h"
#include "Core/Compute/Items.h"

namespace bt::detail {

/// Digit d of a double counts units of 2^(32 d - 1074).
inline constexpr int weightDigitBits = 32;
inline constexpr int weightDigits = 66;
inline constexpr int lowestWeightExponent = -1074;

/// A finite double as mantissa * 2^(position - 1074).
class WeightDigits {
public:
  BT_KERNEL explicit WeightDigits(double value) : sign_{value < 0 ? -1 : 1} {
    constexpr int fractionBits = 52;
    constexpr std::uint64_t hiddenBit = std::uint64_t{1} << fractionBits;
    const auto bits = bitCast<std::uint64_t>(abs(value));
    const auto exponent = static_cast<int>(bits >> fractionBits);
    mantissa_ = exponent == 0 ? bits : (bits & (hiddenBit - 1)) | hiddenBit;
    position_ = max(exponent - 1, 0);
  }

  /// Only this digit and the next two can differ from 0.
  BT_KERNEL int lowest() const { return position_ / weightDigitBits; }

  BT_KERNEL std::int64_t operator[](int digit) const {
    const int shift = position_ - digit * weightDigitBits;
    if (shift >= weightDigitBits || shift <= -64) {
      return 0;
    }
    return sign_ * static_cast<std::uint32_t>(shift >= 0 ? mantissa_ << shift : mantissa_ >> -shift);
  }

private:
  std::int64_t sign_;
  std::uint64_t mantissa_;
  int position_;
};

/// One digit of one of the weights, or of its square.
struct DigitColumn {
  static constexpr int perWeight = 2 * weightDigits;
  int weight;
  bool squared;
  int digit;

  BT_KERNEL static DigitColumn of(int number) {
    return {number / perWeight, number % perWeight >= weightDigits, number % weightDigits};
  }
  BT_KERNEL int number() const { return weight * perWeight + (squared ? weightDigits : 0) + digit; }
};

struct EventWeights {
  Span<const double> nominal;  ///< empty if all are 1
  Span<const int> variationOffsets;
  Span<const double> variation;
  int variations = 0;

  BT_KERNEL double operator()(int event, int weight, bool squared) const {
    const double value = weight > 0        ? variation[variationOffsets[event] + weight - 1]
                         : nominal.empty() ? 1
                                           : nominal[event];
    return squared ? value * value : value;
  }
};

/// Flags that follow those of the columns.
struct WeightFault {
  enum : int { notFinite, variationsDiffer, count };
};

struct FindUsedDigits {
  static constexpr KernelInfo info{"analysis", "FindUsedDigits", Lanes::one};
  EventWeights weights;
  Span<int> used, faults;

  BT_KERNEL void operator()(int event) const {
    if (weights.variations > 0 &&
        weights.variationOffsets[event + 1] - weights.variationOffsets[event] != weights.variations) {
      setFlag(faults[WeightFault::variationsDiffer]);
      return;
    }
    for (int weight = 0; weight <= weights.variations; ++weight) {
      if (!isFinite(weights(event, weight, true))) {
        setFlag(faults[WeightFault::notFinite]);
        return;
      }
      for (int power = 1; power <= 2; ++power) {
        const WeightDigits digits{weights(event, weight, power == 2)};
        for (int digit = digits.lowest(); digit <= digits.lowest() + 2; ++digit) {
          if (digits[digit] != 0) {
            setFlag(used[DigitColumn{weight, power == 2, digit}.number()]);
          }
        }
      }
    }
  }
};

/// An item adds two columns of a run of events to one copy of the tables: sums[copy][pair][slot][2].
/// Fewer than 2^31 digits below 2^32 cannot overflow.
struct AddDigits {
  static constexpr KernelInfo info{"analysis", "AddDigits", Lanes::one, 8};
  Fills fills;
  EventWeights weights;
  Span<const int> columns;  ///< an even number of them
  int slots, eventsPerRun, copies;
  bool copiesAreShared;
  Span<std::int64_t> sums;

  BT_KERNEL void operator()(int item) const {
    constexpr int width = simdWidth < std::int64_t >> 1 ? 2 : 1;  // both columns in one addition
    const int pairs = columns.size() / 2;
    const int pair = item % pairs;
    const int run = item / pairs;
    const Span<std::int64_t> table = sums.slice((run % copies * pairs + pair) * 2 * slots, 2 * slots);
    const DigitColumn left = DigitColumn::of(columns[2 * pair]);
    const DigitColumn right = DigitColumn::of(columns[2 * pair + 1]);

    const int end = min((run + 1) * eventsPerRun, fills.counts.size());
    for (int event = run * eventsPerRun; event < end; ++event) {
      const std::int64_t digits[2] = {WeightDigits{weights(event, left.weight, left.squared)}[left.digit],
                                      WeightDigits{weights(event, right.weight, right.squared)}[right.digit]};
      const int stop = fills.starts[event] + fills.counts[event] * fills.stride;
      for (int fill = fills.starts[event]; fill < stop; fill += fills.stride) {
        const Span<std::int64_t> both = table.slice(2 * fills.slots[fill], 2);
        if (copiesAreShared) {
          fetchAdd(both[0], digits[0]);
          fetchAdd(both[1], digits[1]);
        } else {
          for (int i = 0; i < 2; i += width) {
            const Items<width> some{i, width};
            some.store(both, some.load(both) + some.load(Span<const std::int64_t>{digits, 2}));
          }
        }
      }
    }
  }
};

/// Adds the other copies of the tables to the first.
struct FoldCopies {
  static constexpr KernelInfo info{"analysis", "FoldCopies", Lanes::one};
  int size;
  Span<std::int64_t> sums;

  BT_KERNEL void operator()(int element) const {
    for (int other = element + size; other < sums.size(); other += size) {
      sums[element] += sums[other];
    }
  }
};

}  // namespace bt::detail
