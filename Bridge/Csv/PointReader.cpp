#include "Bridge/Csv/PointReader.h"

#include <cmath>
#include <iomanip>
#include <numeric>

namespace bt {
namespace {

constexpr std::array componentNames{"e", "px", "py", "pz"};
/// Relative to an energy. Rounding to ten digits leaves at most a fifth of it.
constexpr double tolerance = 1e-8;

std::vector<int> columnsOf(const CsvReader& table, std::size_t legs) {
  const auto names = [&](const char* component, std::size_t leg) {
    return table.columnIfPresent(concat(component, leg)).has_value();
  };
  const std::size_t found = table.names().size();
  const bool byName = names("e", 1) && names("px", 1);
  if (byName ? !names("px", legs) || names("px", legs + 1) : found != 4 * legs && found != 4 * legs + 1) {
    table.fail("there are ", found, " columns, but the process's ", legs, " particles need ", 4 * legs,
               ": E, px, py and pz of each, and then me2 if wanted");
  }
  std::vector<int> columns(4 * legs);
  std::iota(columns.begin(), columns.end(), 0);
  if (byName) {
    for (int& column : columns) {
      column = table.column(concat(componentNames[column % 4], column / 4 + 1));
    }
  }
  return columns;
}

}  // namespace

PointReader::PointReader(const std::string& path, std::vector<double> masses)
    : table_{path, CsvReader::Heading::optional},
      masses_{std::move(masses)},
      columns_{columnsOf(table_, masses_.size())},
      momenta_(masses_.size()) {}

bool PointReader::next() {
  if (!table_.next()) {
    return false;
  }
  for (std::size_t leg = 0; leg < momenta_.size(); ++leg) {
    for (std::size_t component = 0; component < 4; ++component) {
      momenta_[leg][component] = table_.real(columns_[4 * leg + component]);
    }
    checkMassShell(leg);
  }
  checkConservation();
  return true;
}

void PointReader::checkMassShell(std::size_t leg) const {
  const auto [energy, px, py, pz] = momenta_[leg];
  if (energy <= 0) {
    table_.fail("particle ", leg + 1, " has the energy ", energy,
                " GeV; it must be positive, also if it comes in");
  }
  const double onShell = std::sqrt(masses_[leg] * masses_[leg] + px * px + py * py + pz * pz);
  if (std::abs(energy - onShell) > tolerance * energy) {
    table_.fail("particle ", leg + 1, " is off shell: its energy is ", std::setprecision(11), energy,
                " GeV, but its momentum and a mass of ", masses_[leg], " GeV give ", onShell);
  }
}

void PointReader::checkConservation() const {
  for (std::size_t component = 0; component < 4; ++component) {
    double excess = 0;
    for (std::size_t leg = 0; leg < momenta_.size(); ++leg) {
      excess += leg < 2 ? -momenta_[leg][component] : momenta_[leg][component];
    }
    if (std::abs(excess) > tolerance * (momenta_[0][0] + momenta_[1][0])) {
      table_.fail("momentum is not conserved: the outgoing ",
                  component == 0 ? "energy" : componentNames[component], " differs from the incoming by ",
                  excess, " GeV");
    }
  }
}

}  // namespace bt
