#include "Core/Field/FieldTable.h"

#include <algorithm>

namespace bt::detail {
namespace {

std::vector<FieldPatch> patchesOf(const RzGrid<FieldCell>& map) {
  std::vector<FieldPatch> patches(map.cells.size());
  for (int index = 0; index < std::ssize(patches); ++index) {
    for (int corner = 0; corner < 4; ++corner) {
      const int column = std::min(index % map.rCells + corner % 2, map.rCells - 1);
      const int row = std::min(index / map.rCells + corner / 2, map.zCells - 1);
      const FieldCell& cell = map.cells[row * map.rCells + column];
      patches[index].z[corner] = cell.z;
      patches[index].r[corner] = cell.r;
    }
  }
  return patches;
}

}  // namespace

FieldTable::FieldTable(const SolenoidField& polynomial, const RzGrid<FieldCell>& map) : view_{polynomial} {
  if (!map.cells.empty()) {
    patches_ = patchesOf(map);
    setScales(view_, map);
    view_.firstZ = map.zMin + 0.5F / view_.perZ;
    view_.axisX = map.axisX;
    view_.axisY = map.axisY;
  }
}

}  // namespace bt::detail
