#include "Bridge/Hdf5/detail/Matrix.h"

#include <algorithm>
#include <array>

#include "Bridge/Hdf5/detail/Opening.h"
#include "Bridge/Hdf5/detail/Strings.h"

namespace bt::hdf5::detail {
namespace {

using Extent = std::array<hsize_t, 2>;

constexpr hsize_t valuesPerChunk = 8192;
constexpr hsize_t mostColumns = 1 << 14, mostRows = hsize_t{1} << 48;
/// Room for the chunks that other programs choose, each of which would be unpacked for every batch.
constexpr std::size_t cacheBytes = std::size_t{16} << 20;

Handle untimedCreation() {
  Handle creation{H5Pcreate(H5P_DATASET_CREATE)};
  checked(H5Pset_obj_track_times(creation, false));
  return creation;
}

/// Readers look under either name.
void nameColumns(hid_t dataset, const std::string& name, const std::vector<std::string>& columns) {
  setStrings(dataset, name.c_str(), columns);
  setStrings(dataset, "properties", columns);
}

}  // namespace

Matrix Matrix::create(hid_t file, const std::string& name, const std::vector<std::string>& columns) {
  const hsize_t width = columns.size();
  const Extent empty{0, width}, largest{H5S_UNLIMITED, width};
  const Extent chunk{std::max<hsize_t>(valuesPerChunk / width, 1), width};
  const Handle creation = untimedCreation();
  checked(H5Pset_chunk(creation, 2, chunk.data()));
  checked(H5Pset_fletcher32(creation));
  const Handle space{H5Screate_simple(2, empty.data(), largest.data())};

  Matrix matrix;
  matrix.handle_ =
      Handle{H5Dcreate2(file, name.c_str(), H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, creation, H5P_DEFAULT)};
  matrix.name_ = name;
  matrix.width_ = static_cast<int>(width);
  nameColumns(matrix.handle_, name, columns);
  return matrix;
}

void Matrix::writeRow(hid_t file, const std::string& name, const std::vector<std::string>& columns,
                      ElementType stored, std::span<const double> values) {
  const Extent extent{0, columns.size()};
  const Handle space{values.empty() ? H5Screate_simple(2, extent.data(), nullptr)
                                    : H5Screate_simple(1, &extent[1], nullptr)};
  const Handle dataset{
      H5Dcreate2(file, name.c_str(), nativeType(stored), space, H5P_DEFAULT, untimedCreation(), H5P_DEFAULT)};
  checked(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  nameColumns(dataset, name, columns);
}

Matrix Matrix::open(hid_t file, const std::string& name) {
  try {
    if (checked(H5Lexists(file, name.c_str(), H5P_DEFAULT)) == 0) {
      throw InputError("it is missing");
    }
    checkIsHere(file, name);
    const Handle access{H5Pcreate(H5P_DATASET_ACCESS)};
    checked(H5Pset_chunk_cache(access, 101, cacheBytes, 1));
    Matrix matrix;
    matrix.handle_ = Handle{H5Dopen2(file, name.c_str(), access)};
    matrix.name_ = name;
    checkRowsAreHere(matrix.handle_);
    const H5T_class_t kind = H5Tget_class(Handle{H5Dget_type(matrix.handle_)});
    const Handle space{H5Dget_space(matrix.handle_)};
    const int dimensions = H5Sget_simple_extent_ndims(space);
    if ((kind != H5T_FLOAT && kind != H5T_INTEGER) || dimensions < 1 || dimensions > 2) {
      throw InputError("it is no table of numbers");
    }
    Extent extent{1, 1};
    checked(H5Sget_simple_extent_dims(space, &extent[2 - dimensions], nullptr));
    if (extent[0] > mostRows || extent[1] > mostColumns) {
      throw InputError(concat("it has more than 2^48 rows or ", mostColumns, " columns"));
    }
    matrix.rows_ = static_cast<std::int64_t>(extent[0]);
    matrix.width_ = static_cast<int>(extent[1]);
    return matrix;
  } catch (const InputError& error) {
    throw InputError(concat("/", name, ": ", error.what()));
  }
}

std::vector<std::string> Matrix::columns() const {
  std::vector<std::string> names = stringsOf(handle_, "properties");
  return names.empty() ? stringsOf(handle_, name_.c_str()) : names;
}

/// Returns the file's side of a transfer.
Handle Matrix::select(std::int64_t first, std::int64_t count, Handle& memory) const {
  const Extent start{static_cast<hsize_t>(first), 0};
  const Extent extent{static_cast<hsize_t>(count), static_cast<hsize_t>(width_)};
  memory = Handle{H5Screate_simple(2, extent.data(), nullptr)};
  Handle space{H5Dget_space(handle_)};
  if (H5Sget_simple_extent_ndims(space) == 2) {
    checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, extent.data(), nullptr));
  }
  return space;
}

void Matrix::grow(std::int64_t rows) {
  rows_ += rows;
  const Extent extent{static_cast<hsize_t>(rows_), static_cast<hsize_t>(width_)};
  checked(H5Dset_extent(handle_, extent.data()));
}

void Matrix::append(std::span<const double> values) {
  const std::int64_t count = std::ssize(values) / width_;
  if (count > 0) {
    grow(count);
    Handle memory;
    const Handle space = select(rows_ - count, count, memory);
    checked(H5Dwrite(handle_, H5T_NATIVE_DOUBLE, memory, space, H5P_DEFAULT, values.data()));
  }
}

std::vector<double> Matrix::read(std::int64_t first, std::int64_t count) const {
  if (first < 0 || count < 0 || first > rows_ - count) {
    throw InputError(
        concat("/", name_, ": has ", rows_, " rows, so ", count, " cannot be read from row ", first, " on"));
  }
  std::vector<double> values(count * width_);
  if (values.empty()) {
    return values;
  }
  try {
    Handle memory;
    const Handle space = select(first, count, memory);
    checked(H5Dread(handle_, H5T_NATIVE_DOUBLE, memory, space, H5P_DEFAULT, values.data()));
  } catch (const InputError& error) {
    throw InputError(
        concat("/", name_, ": rows ", first, " to ", first + count - 1, " are damaged; ", error.what()));
  }
  return values;
}

}  // namespace bt::hdf5::detail
