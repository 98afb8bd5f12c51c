#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "Bridge/Hdf5/detail/Contents.h"
#include "Bridge/Hdf5/detail/Disk.h"

namespace bt::hdf5::detail {

/// These store no times, so that the same job gives the same bytes.
Handle createFile(const std::string& path, Disk& disk);
Handle createGroup(hid_t file, const std::string& path);

/// A file that is being written, and its datasets.
class NewFile {
public:
  NewFile(const std::string& path, const std::string& provenance, std::int64_t expectedEvents);

  Contents& contents() { return contents_; }

  StoredProduct& addProduct(const ProductLabel& label, const NameLists& names);
  /// The product's first table has no name.
  StoredTable& addTable(StoredProduct& product, const std::string& name, std::int64_t expectedParents);
  void addColumn(StoredTable& table, const std::string& path, ElementType type, const std::string& unit,
                 std::int64_t expectedRows);

  /// Throws Error as soon as the disk has failed.
  void append(Dataset& dataset, const void* values, std::int64_t count);
  void close();

private:
  Disk disk_;
  Handle file_;
  Contents contents_;
};

}  // namespace bt::hdf5::detail
