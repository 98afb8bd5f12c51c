#include "Bridge/Hdf5/detail/NewFile.h"

#include "Bridge/Hdf5/detail/Attributes.h"
#include "Core/Base/Error.h"

namespace bt::hdf5::detail {

Handle createFile(const std::string& path, Disk& disk) {
  const Handle access = fileAccess();
  disk.attachTo(access);
  // The structures of HDF5 1.10 all have checksums.
  checked(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
  const Handle creation{H5Pcreate(H5P_FILE_CREATE)};
  checked(H5Pset_obj_track_times(creation, false));
  return Handle{H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation, access)};
}

Handle createGroup(hid_t file, const std::string& path) {
  const Handle creation{H5Pcreate(H5P_GROUP_CREATE)};
  checked(H5Pset_obj_track_times(creation, false));
  return Handle{H5Gcreate2(file, path.c_str(), H5P_DEFAULT, creation, H5P_DEFAULT)};
}

NewFile::NewFile(const std::string& path, const std::string& provenance, std::int64_t expectedEvents)
    : disk_{path}, file_{createFile(path, disk_)} {
  setText(file_, "format", formatName);
  setInteger(file_, "format_version", formatVersion);
  if (!provenance.empty()) {
    setText(file_, "provenance", provenance);
  }
  createGroup(file_, productsPath);
  contents_.eventNumbers = Dataset::create(file_, eventsPath, ElementType::uint64, "", expectedEvents);
  disk_.check();
}

StoredProduct& NewFile::addProduct(const ProductLabel& label, const NameLists& names) {
  if (label.name.find('/') != std::string::npos) {
    throw InputError(concat("the product '", label.name, "' cannot be stored, since its name has a '/'"));
  }
  const Handle group = createGroup(file_, groupPath(label, ""));
  setText(group, "type", label.typeName);
  setInteger(group, "version", label.version);
  for (const auto& [list, values] : names) {
    std::string lines;
    for (const std::string& name : values) {
      if (name.find('\n') != std::string::npos) {
        throw InputError(
            concat("the product '", label.name, "' cannot be stored: a name in it has a line break"));
      }
      lines += name + '\n';
    }
    setText(group, concat(list, namesSuffix).c_str(), lines);
  }
  return contents_.products.emplace_back(StoredProduct{label, {}, names});
}

StoredTable& NewFile::addTable(StoredProduct& product, const std::string& name,
                               std::int64_t expectedParents) {
  const std::string path = groupPath(product.label, name);
  if (!name.empty()) {
    createGroup(file_, path);
  }
  Dataset offsets =
      Dataset::create(file_, concat(path, "/", offsetsName), ElementType::int64, "", expectedParents + 1);
  const std::int64_t start = 0;
  append(offsets, &start, 1);
  return product.tables.emplace_back(StoredTable{name, std::move(offsets), {}});
}

void NewFile::addColumn(StoredTable& table, const std::string& path, ElementType type,
                        const std::string& unit, std::int64_t expectedRows) {
  table.columns.push_back(Dataset::create(file_, path, type, unit, expectedRows));
}

void NewFile::append(Dataset& dataset, const void* values, std::int64_t count) {
  dataset.append(values, count);
  disk_.check();
}

void NewFile::close() {
  checked(H5Fflush(file_, H5F_SCOPE_LOCAL));
  contents_ = {};
  file_.close();
  disk_.close();
}

}  // namespace bt::hdf5::detail
