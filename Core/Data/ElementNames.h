#pragma once

#include <array>

#include "Core/Data/Product.h"

namespace bt {

/// As NumPy calls it, such as "float32".
inline const char* nameOf(ElementType type) {
  constexpr std::array names{"int32", "uint32", "int64", "uint64", "float32", "float64"};
  return names.at(static_cast<std::size_t>(type));
}

}  // namespace bt
