#pragma once

#include <algorithm>
#include <cmath>

#include "Core/Data/Product.h"
#include "tests/fuzz/Harness.h"

namespace bt::fuzz {

inline void requireShape(const Product& product) {
  requireAccepted([&] { checkShape(product); });
}

/// The right shape, and only finite numbers.
inline void requireSound(const Product& product) {
  requireShape(product);
  const auto isFinite = [](const auto& column) {
    return std::ranges::all_of(column.host(), [](double value) { return std::isfinite(value); });
  };
  for (const Layout::Table& table : product.layout().tables) {
    for (const Layout::Field& field : table.fields) {
      if (field.type == ElementType::float32) {
        require(isFinite(static_cast<const Column<float>&>(*field.values)), "a column is finite");
      } else if (field.type == ElementType::float64) {
        require(isFinite(static_cast<const Column<double>&>(*field.values)), "a column is finite");
      }
    }
  }
}

/// Each index of `from` is -1 or a row of `to` within the same event.
inline void requireRowsOf(const Product& to, const Product& from, const Column<int>& indices) {
  for (int event = 0; event < from.events(); ++event) {
    const int rows = to.offsets.host()[event + 1] - to.offsets.host()[event];
    for (int row = from.offsets.host()[event]; row < from.offsets.host()[event + 1]; ++row) {
      require(indices.host()[row] >= -1 && indices.host()[row] < rows, "an index names a row of its event");
    }
  }
}

}  // namespace bt::fuzz
