#pragma once

#include <cstdint>
#include <string>

#include "Bridge/Hdf5/detail/Library.h"
#include "Core/Data/ElementNames.h"

namespace bt::hdf5::detail {

/// A one-dimensional dataset of numbers.
class Dataset {
public:
  Dataset() = default;

  /// An empty one that can grow, with a checksum on each chunk. `expectedSize` keeps a short one small.
  static Dataset create(hid_t file, const std::string& path, ElementType type, const std::string& unit,
                        std::int64_t expectedSize);
  /// Throws InputError if it is of another kind, or longer than the file could hold.
  static Dataset open(hid_t file, const std::string& path);

  const std::string& path() const { return path_; }
  const std::string& unit() const { return unit_; }
  ElementType type() const { return type_; }
  std::int64_t size() const { return size_; }

  void append(const void* values, std::int64_t count);
  /// Throws InputError for rows that do not exist or are damaged.
  void read(std::int64_t first, std::int64_t count, void* values) const;

private:
  Handle handle_;
  std::string path_;
  std::string unit_;
  ElementType type_ = ElementType::int64;
  std::int64_t size_ = 0;
};

}  // namespace bt::hdf5::detail
