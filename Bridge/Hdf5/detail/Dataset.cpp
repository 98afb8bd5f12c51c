#include "Bridge/Hdf5/detail/Dataset.h"

#include <algorithm>

#include "Bridge/Hdf5/detail/Attributes.h"
#include "Bridge/Hdf5/detail/Opening.h"
#include "Core/Base/Error.h"

namespace bt::hdf5::detail {
namespace {

constexpr std::int64_t chunkRows = 8192;

/// The two dataspaces of a transfer.
struct Slice {
  Slice(hid_t dataset, hsize_t first, hsize_t count)
      : memory{H5Screate_simple(1, &count, nullptr)}, file{H5Dget_space(dataset)} {
    checked(H5Sselect_hyperslab(file, H5S_SELECT_SET, &first, nullptr, &count, nullptr));
  }

  Handle memory;
  Handle file;
};

ElementType typeOf(hid_t dataset) {
  const Handle type{H5Dget_type(dataset)};
  const H5T_class_t kind = H5Tget_class(type);
  const std::size_t size = H5Tget_size(type);
  if ((kind != H5T_INTEGER && kind != H5T_FLOAT) || (size != 4 && size != 8)) {
    throw InputError("its elements are not numbers of 4 or 8 bytes");
  }
  if (kind == H5T_FLOAT) {
    return size == 4 ? ElementType::float32 : ElementType::float64;
  }
  if (H5Tget_sign(type) == H5T_SGN_NONE) {
    return size == 4 ? ElementType::uint32 : ElementType::uint64;
  }
  return size == 4 ? ElementType::int32 : ElementType::int64;
}

/// HDF5 makes up the rows that were never written, so a tiny file can claim any length.
std::int64_t sizeOf(hid_t file, hid_t dataset) {
  const Handle space{H5Dget_space(dataset)};
  if (H5Sget_simple_extent_ndims(space) != 1) {
    throw InputError("it is not one-dimensional");
  }
  hsize_t rows = 0;
  checked(H5Sget_simple_extent_dims(space, &rows, nullptr));

  checkRowsAreHere(dataset);
  const Handle creation{H5Dget_create_plist(dataset)};
  hsize_t room = 0;
  checked(H5Fget_filesize(file, &room));
  for (int filter = 0; filter < H5Pget_nfilters(creation); ++filter) {
    if (H5Pget_filter2(creation, filter, nullptr, nullptr, nullptr, 0, nullptr, nullptr) !=
        H5Z_FILTER_FLETCHER32) {
      constexpr hsize_t bestCompression = 1032;  // deflate's
      room *= bestCompression;
      break;
    }
  }
  if (rows > room / 4) {
    throw InputError(concat("it states ", rows, " rows, which is more than the file can hold"));
  }
  return static_cast<std::int64_t>(rows);
}

}  // namespace

Dataset Dataset::create(hid_t file, const std::string& path, ElementType type, const std::string& unit,
                        std::int64_t expectedSize) {
  const hsize_t empty = 0;
  const hsize_t unlimited = H5S_UNLIMITED;
  const hsize_t chunk = std::clamp<std::int64_t>(expectedSize, 1, chunkRows);
  const Handle space{H5Screate_simple(1, &empty, &unlimited)};
  const Handle creation{H5Pcreate(H5P_DATASET_CREATE)};
  checked(H5Pset_chunk(creation, 1, &chunk));
  checked(H5Pset_fletcher32(creation));
  checked(H5Pset_obj_track_times(creation, false));

  Dataset dataset;
  dataset.handle_ =
      Handle{H5Dcreate2(file, path.c_str(), nativeType(type), space, H5P_DEFAULT, creation, H5P_DEFAULT)};
  dataset.path_ = path;
  dataset.unit_ = unit;
  dataset.type_ = type;
  if (!unit.empty()) {
    setText(dataset.handle_, "unit", unit);
  }
  return dataset;
}

Dataset Dataset::open(hid_t file, const std::string& path) {
  try {
    Dataset dataset;
    dataset.handle_ = Handle{H5Dopen2(file, path.c_str(), H5P_DEFAULT)};
    dataset.path_ = path;
    dataset.unit_ = textOf(dataset.handle_, "unit").value_or("");
    dataset.type_ = typeOf(dataset.handle_);
    dataset.size_ = sizeOf(file, dataset.handle_);
    return dataset;
  } catch (const InputError& error) {
    throw InputError(concat(path, ": ", error.what()));
  }
}

void Dataset::append(const void* values, std::int64_t count) {
  if (count == 0) {
    return;
  }
  const hsize_t total = size_ + count;
  checked(H5Dset_extent(handle_, &total));
  const Slice slice(handle_, size_, count);
  checked(H5Dwrite(handle_, nativeType(type_), slice.memory, slice.file, H5P_DEFAULT, values));
  size_ += count;
}

void Dataset::read(std::int64_t first, std::int64_t count, void* values) const {
  if (first < 0 || count < 0 || first > size_ - count) {
    throw InputError(
        concat(path_, ": has ", size_, " rows, so ", count, " cannot be read from row ", first, " on"));
  }
  if (count == 0) {
    return;
  }
  try {
    const Slice slice(handle_, first, count);
    checked(H5Dread(handle_, nativeType(type_), slice.memory, slice.file, H5P_DEFAULT, values));
  } catch (const InputError& error) {
    throw InputError(
        concat(path_, ": rows ", first, " to ", first + count - 1, " are damaged; ", error.what()));
  }
}

}  // namespace bt::hdf5::detail
