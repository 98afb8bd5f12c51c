#include "Core/Pdf/PdfGrid.h"

#include <bit>

namespace bt {
namespace {

/// A multiplication and a shift for each word: quick enough for a million numbers at start-up.
class WordHash {
public:
  void add(double number) {
    hash_ = (hash_ ^ std::bit_cast<std::uint64_t>(number)) * 0x9e3779b97f4a7c15;
    hash_ ^= hash_ >> 29;
  }
  void add(const std::vector<double>& numbers) {
    add(static_cast<double>(numbers.size()));
    for (const double number : numbers) {
      add(number);
    }
  }
  std::uint64_t value() const { return hash_; }

private:
  std::uint64_t hash_ = 1;
};

}  // namespace

std::uint64_t fingerprint(const PdfGrid& grid) {
  WordHash hash;
  for (const int setting : {grid.particle, static_cast<int>(grid.cubic), static_cast<int>(grid.logarithmic),
                            static_cast<int>(grid.extrapolation)}) {
    hash.add(setting);
  }
  hash.add(grid.lowestValue);
  hash.add(grid.x);
  hash.add(grid.q2);
  for (const std::vector<double>& parton : grid.xf) {
    hash.add(parton);
  }
  if (const auto* table = std::get_if<AlphaSTable>(&grid.alphaS)) {
    hash.add(table->q2);
    hash.add(table->values);
  } else {
    const auto& series = std::get<AlphaSSeries>(grid.alphaS);
    hash.add(series.loops);
    for (const AlphaSSeries::Range& range : series.ranges) {
      hash.add({range.aboveQ2, static_cast<double>(range.flavours), range.lambda});
    }
  }
  return hash.value();
}

}  // namespace bt
