#include "Bridge/Hdf5/detail/Contents.h"

#include <algorithm>
#include <limits>
#include <sstream>
#include <string_view>

#include "Bridge/Hdf5/detail/Attributes.h"
#include "Bridge/Hdf5/detail/Opening.h"
#include "Core/Base/Error.h"

namespace bt::hdf5::detail {
namespace {

constexpr hsize_t maxMembers = 4096;
constexpr std::size_t maxObjects = 20'000;
constexpr std::size_t maxNameBytes = std::size_t{16} << 20;

/// What has been met so far. A group may be a member of many others, so a small file can unfold to any size.
struct Tally {
  std::size_t objects = 0, nameBytes = 0;
};

void checkFormat(hid_t file) {
  if (textOf(file, "format") != formatName) {
    throw InputError(
        concat("not an event file of bunchtrain, whose attribute 'format' is '", formatName, "'"));
  }
  if (const int version = integerOf(file, "format_version").value_or(0); version != formatVersion) {
    throw InputError(concat("format version ", version, " is unknown; this program reads ", formatVersion));
  }
}

struct Members {
  std::vector<std::string> groups;
  std::vector<std::string> datasets;
};

Members membersOf(hid_t file, const std::string& path, Tally& tally) {
  const Handle group{H5Gopen2(file, path.c_str(), H5P_DEFAULT)};
  H5G_info_t facts{};
  checked(H5Gget_info(group, &facts));
  if (facts.nlinks > maxMembers) {
    throw InputError(concat(path, ": has ", facts.nlinks, " members; the limit is ", maxMembers));
  }
  tally.objects += facts.nlinks;
  if (tally.objects > maxObjects) {
    throw InputError(concat("has more than the limit of ", maxObjects, " groups and datasets"));
  }
  std::vector<std::string> names;
  const auto note = [](hid_t, const char* name, const H5L_info_t*, void* all) -> herr_t {
    static_cast<std::vector<std::string>*>(all)->emplace_back(name);
    return 0;
  };
  checked(H5Literate(group, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, note, &names));
  std::ranges::sort(names);
  Members members;
  for (const std::string& name : names) {
    checkIsHere(group, name);
    const Handle member{H5Oopen(group, name.c_str(), H5P_DEFAULT)};
    (H5Iget_type(member) == H5I_GROUP ? members.groups : members.datasets).push_back(name);
  }
  return members;
}

void checkType(const Dataset& dataset, ElementType type) {
  if (dataset.type() != type) {
    throw InputError(concat(dataset.path(), ": is ", nameOf(dataset.type()), " instead of ", nameOf(type)));
  }
}

void openTable(hid_t file, StoredProduct& product, const std::string& name, const Members& members,
               std::int64_t parents) {
  const std::string path = groupPath(product.label, name);
  StoredTable table{name, Dataset::open(file, concat(path, "/", offsetsName)), {}};
  checkType(table.offsets, ElementType::int64);
  if (table.offsets.size() != parents + 1) {
    throw InputError(
        concat(table.offsets.path(), ": has ", table.offsets.size(), " entries instead of ", parents + 1));
  }
  std::int64_t start = 0;
  std::int64_t& rows = table.rows;
  table.offsets.read(0, 1, &start);
  table.offsets.read(parents, 1, &rows);
  if (start != 0 || rows < 0 || rows == std::numeric_limits<std::int64_t>::max()) {
    throw InputError(concat(table.offsets.path(), ": must start at 0 and never fall"));
  }
  for (const std::string& column : members.datasets) {
    if (column == offsetsName) {
      continue;
    }
    const Dataset& values = table.columns.emplace_back(Dataset::open(file, concat(path, "/", column)));
    if (values.size() != rows) {
      throw InputError(concat(values.path(), ": has ", values.size(), " rows, but its offsets cover ", rows));
    }
  }
  product.tables.push_back(std::move(table));
}

NameLists namesOf(hid_t group, Tally& tally) {
  NameLists lists;
  for (const std::string& attribute : attributeNames(group)) {
    if (attribute.ends_with(namesSuffix)) {
      std::vector<std::string>& names = lists[attribute.substr(0, attribute.size() - namesSuffix.size())];
      const std::string text = textOf(group, attribute.c_str()).value_or("");
      tally.nameBytes += attribute.size() + text.size();
      if (tally.nameBytes > maxNameBytes) {
        throw InputError(concat("its lists of names exceed the limit of ", maxNameBytes >> 20, " MiB"));
      }
      std::istringstream lines{text};
      for (std::string name; std::getline(lines, name);) {
        names.push_back(name);
      }
    }
  }
  return lists;
}

StoredProduct openProduct(hid_t file, const std::string& name, std::int64_t events, Tally& tally) {
  const std::string path = groupPath({name}, "");
  const Handle group{H5Gopen2(file, path.c_str(), H5P_DEFAULT)};
  const auto type = textOf(group, "type");
  const auto version = integerOf(group, "version");
  if (!type || !version) {
    throw InputError(concat(path, ": lacks the attribute 'type' or 'version'"));
  }
  StoredProduct product{{name, *type, *version}, {}, namesOf(group, tally)};
  const Members members = membersOf(file, path, tally);
  openTable(file, product, "", members, events);
  for (const std::string& list : members.groups) {
    openTable(file, product, list, membersOf(file, groupPath(product.label, list), tally),
              product.tables.front().rows);
  }
  return product;
}

}  // namespace

std::string groupPath(const ProductLabel& product, const std::string& table) {
  return concat(productsPath, "/", product.name, table.empty() ? "" : "/", table);
}

OpenFile::OpenFile(const std::string& path) : file{openFile(path)} {
  checkFormat(file);
  checkIsHere(file, eventsPath);
  checkIsHere(file, productsPath);
  contents.eventNumbers = Dataset::open(file, eventsPath);
  checkType(contents.eventNumbers, ElementType::uint64);
  Tally tally;
  for (const std::string& name : membersOf(file, productsPath, tally).groups) {
    contents.products.push_back(openProduct(file, name, contents.eventNumbers.size(), tally));
  }
}

}  // namespace bt::hdf5::detail
