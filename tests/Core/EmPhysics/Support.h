#pragma once

#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "Core/EmPhysics/EmTables.h"
#include "Core/Material/StandardMaterials.h"

namespace bt::em {

inline Couple coupleOf(const std::string& name, const RangeCuts& cuts = {}) {
  const Material material = findStandardMaterial(name).value();
  return {material, thresholdsFor(material, cuts)};
}

/// One in which every loss is continuous.
inline Couple uncutCoupleOf(const std::string& name) {
  return {findStandardMaterial(name).value(), {highestEnergy, highestEnergy}};
}

struct Row {
  std::map<std::string, std::string> cells;

  double operator[](const std::string& column) const { return std::stod(cells.at(column)); }
};

/// A table of Geant4's results; empty if it is absent.
inline std::vector<Row> referenceTable(const std::string& name) {
  const char* shared = std::getenv("BT_SHARED_DIR");
  std::ifstream file{std::string{shared != nullptr ? shared : ""} + "/reference/em/" + name};
  std::string header;
  std::getline(file, header);
  std::vector<Row> rows;
  for (std::string line; std::getline(file, line);) {
    std::istringstream columns{header};
    std::istringstream cells{line};
    rows.emplace_back();
    for (std::string column; std::getline(columns, column, ',');) {
      std::getline(cells, rows.back().cells[column], ',');
    }
  }
  return rows;
}

}  // namespace bt::em
