#pragma once

#include <string>

namespace bt::hdf5 {

/// Version of the layout of our files; docs/formats.md describes it.
inline constexpr int formatVersion = 1;

/// What a product is called in a file.
struct ProductLabel {
  std::string name;  ///< "module.product"
  std::string typeName;
  int version = 0;

  bool operator==(const ProductLabel&) const = default;
};

}  // namespace bt::hdf5
