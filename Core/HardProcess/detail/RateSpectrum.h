#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace bt::detail {

/// A histogram of positive numbers, with 32 bins for each power of two.
class RateSpectrum {
public:
  void add(double rate) {
    Bin& bin = bins_[std::bit_cast<std::uint64_t>(rate) >> droppedBits];
    bin.sum += rate;
    ++bin.count;
    total_ += rate;
  }

  /// The lowest edge above which lies no more than that share of the sum.
  double quantileFromTop(double share) const {
    std::uint64_t edge = bins_.size();
    double above = bins_.back().sum;
    while (edge > 1 && above <= share * total_) {
      --edge;
      above += bins_[edge - 1].sum;
    }
    return std::bit_cast<double>(edge << droppedBits);
  }

  /// The sum of min(1, rate / edge).
  double accepted(double edge) const {
    const std::uint64_t firstAbove = std::bit_cast<std::uint64_t>(edge) >> droppedBits;
    double sum = 0;
    for (std::uint64_t bin = 0; bin < bins_.size(); ++bin) {
      sum += bin < firstAbove ? bins_[bin].sum / edge : bins_[bin].count;
    }
    return sum;
  }

private:
  static constexpr int droppedBits = 47;

  struct Bin {
    double sum = 0, count = 0;
  };

  std::vector<Bin> bins_ = std::vector<Bin>(std::size_t{1} << (63 - droppedBits));
  double total_ = 0;
};

}  // namespace bt::detail
