#pragma once

#include <array>
#include <span>

#include "Bridge/Csv/CsvReader.h"

namespace bt {

/// Phase-space points of a 2 > n process. A row holds E, px, py, pz of each leg, and may hold one column
/// more. If a heading has the names E1, px1 and so on, the columns may lie anywhere.
class PointReader {
public:
  using Momentum = std::array<double, 4>;

  PointReader(const std::string& path, std::vector<double> masses);

  /// Moves to the next point. False at the end. Throws InputError if it is off shell or does not conserve
  /// momentum.
  bool next();
  std::span<const Momentum> momenta() const { return momenta_; }
  std::int64_t line() const { return table_.line(); }

private:
  void checkMassShell(std::size_t leg) const;
  void checkConservation() const;

  CsvReader table_;
  std::vector<double> masses_;
  std::vector<int> columns_;
  std::vector<Momentum> momenta_;
};

}  // namespace bt
