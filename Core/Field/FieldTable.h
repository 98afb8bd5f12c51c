#pragma once

#include "Core/Compute/Column.h"
#include "Core/Field/FieldView.h"

namespace bt::detail {

/// Gives a view the sizes of a map's cells.
template <class View, class Cell>
void setScales(View& view, const RzGrid<Cell>& map) {
  view.perZ = static_cast<float>(map.zCells) / (map.zMax - map.zMin);
  view.perR = static_cast<float>(map.rCells) / map.rMax;
  view.zCells = map.zCells;
  view.rCells = map.rCells;
}

/// Internal: owns what a FieldView shows.
class FieldTable {
public:
  /// A map with cells stands in for the polynomial.
  FieldTable(const SolenoidField& polynomial, const RzGrid<FieldCell>& map);

  /// `toSpan` reaches a column on the host or on a device.
  template <class ToSpan>
  FieldView view(ToSpan toSpan) const {
    FieldView whole = view_;
    whole.patches = toSpan(patches_);
    return whole;
  }

private:
  Column<FieldPatch> patches_;
  FieldView view_;
};

}  // namespace bt::detail
