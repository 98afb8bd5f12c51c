#pragma once

#include <map>
#include <string>
#include <vector>

#include "Bridge/Hdf5/ProductLabel.h"
#include "Bridge/Hdf5/detail/Dataset.h"

namespace bt::hdf5::detail {

inline constexpr const char* formatName = "bunchtrain-events";
inline constexpr const char* eventsPath = "/event_numbers";
inline constexpr const char* productsPath = "/products";
inline constexpr const char* offsetsName = "offsets";
/// A product's list of names is an attribute of its group, with one name on each line.
inline constexpr std::string_view namesSuffix = "_names";

/// A table of a Layout: one group of the file.
struct StoredTable {
  std::string name;  ///< empty for the first
  Dataset offsets;
  std::vector<Dataset> columns;
  std::int64_t rows = 0;
};

using NameLists = std::map<std::string, std::vector<std::string>>;

struct StoredProduct {
  ProductLabel label;
  std::vector<StoredTable> tables;
  NameLists names;
};

/// The open datasets of a file.
struct Contents {
  Dataset eventNumbers;
  std::vector<StoredProduct> products;
};

std::string groupPath(const ProductLabel& product, const std::string& table);

/// A file that is open for reading. Its products, tables and columns are in alphabetical order, and their
/// lengths agree with the ends of their offsets.
struct OpenFile {
  /// Throws InputError, which leaves the file's name to the caller.
  explicit OpenFile(const std::string& path);

  Handle file;
  Contents contents;
};

}  // namespace bt::hdf5::detail
