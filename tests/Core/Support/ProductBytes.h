#pragma once

#include <cstddef>
#include <vector>

#include "Core/Data/Product.h"

namespace bt::test {

/// The bytes of every column, for comparing products.
inline std::vector<std::byte> bytesOf(const Product& product) {
  std::vector<std::byte> all;
  const auto add = [&](const ColumnBase& column) {
    all.insert(all.end(), column.bytes().begin(), column.bytes().end());
  };
  for (const Layout::Table& table : product.layout().tables) {
    add(*table.offsets);
    for (const Layout::Field& field : table.fields) {
      add(*field.values);
    }
  }
  return all;
}

}  // namespace bt::test
