#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "Bridge/Hdf5/detail/Library.h"

namespace bt::hdf5::detail {

/// A dataset of numbers in rows, whose attributes name the columns. One of a single dimension is one row.
class Matrix {
public:
  Matrix() = default;

  /// An empty one that can grow, with a checksum on each chunk.
  static Matrix create(hid_t file, const std::string& name, const std::vector<std::string>& columns);
  /// One that is a single row, or has none if there are no values.
  static void writeRow(hid_t file, const std::string& name, const std::vector<std::string>& columns,
                       ElementType stored, std::span<const double> values);
  /// Throws InputError if it is missing or of another kind.
  static Matrix open(hid_t file, const std::string& name);

  hid_t handle() const { return handle_; }
  const std::string& name() const { return name_; }
  std::int64_t rows() const { return rows_; }
  int width() const { return width_; }
  /// Empty if the file names none.
  std::vector<std::string> columns() const;

  void append(std::span<const double> values);
  /// Adds rows of zeros, which take no room.
  void grow(std::int64_t rows);
  /// Throws InputError for rows that do not exist or are damaged.
  std::vector<double> read(std::int64_t first, std::int64_t count) const;

private:
  Handle select(std::int64_t first, std::int64_t count, Handle& memory) const;

  Handle handle_;
  std::string name_;
  std::int64_t rows_ = 0;
  int width_ = 0;
};

}  // namespace bt::hdf5::detail
