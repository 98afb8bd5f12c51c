#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace bt::detail {

/// A histogram of positive numbers, with 32 bins for each power of two between the least and the greatest.
class RateSpectrum {
public:
  void add(double rate) {
    const std::int64_t key = keyOf(rate);
    if (bins_.empty() || key < firstKey_) {
      bins_.insert(bins_.begin(), bins_.empty() ? 1 : firstKey_ - key, {});
      firstKey_ = key;
    } else if (key - firstKey_ >= std::ssize(bins_)) {
      bins_.resize(key - firstKey_ + 1);
    }
    Bin& bin = bins_[key - firstKey_];
    bin.sum += rate;
    ++bin.count;
    total_ += rate;
  }

  /// The lowest edge above which lies no more than that share of the sum. There must be a number.
  double quantileFromTop(double share) const {
    std::int64_t edge = std::ssize(bins_);
    double above = bins_.back().sum;
    while (edge > 1 && above <= share * total_) {
      --edge;
      above += bins_[edge - 1].sum;
    }
    return std::bit_cast<double>((firstKey_ + edge) << droppedBits);
  }

  /// The sum of min(1, rate / edge).
  double accepted(double edge) const {
    const std::int64_t firstAbove = keyOf(edge) - firstKey_;
    double sum = 0;
    for (std::int64_t bin = 0; bin < std::ssize(bins_); ++bin) {
      sum += bin < firstAbove ? bins_[bin].sum / edge : bins_[bin].count;
    }
    return sum;
  }

private:
  static constexpr int droppedBits = 47;

  struct Bin {
    double sum = 0, count = 0;
  };

  static std::int64_t keyOf(double rate) { return std::bit_cast<std::int64_t>(rate) >> droppedBits; }

  std::vector<Bin> bins_;
  std::int64_t firstKey_ = 0;
  double total_ = 0;
};

}  // namespace bt::detail
