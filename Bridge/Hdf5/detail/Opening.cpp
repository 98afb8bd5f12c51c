#include "Bridge/Hdf5/detail/Opening.h"

#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <string_view>
#include <system_error>

namespace bt::hdf5::detail {
namespace {

/// The library unpacks a whole chunk for any row of it.
constexpr int largestChunk = 256 << 20;

/// Tells the common mistakes apart, which the library does not.
void checkIsHdf5(const std::string& path) {
  std::error_code failure;
  if (!std::filesystem::is_regular_file(path, failure)) {
    throw InputError(failure ? "cannot be opened: " + failure.message() : "is not a regular file");
  }
  std::ifstream stream{path, std::ios::binary};
  if (!stream) {
    throw InputError("cannot be opened: " + std::generic_category().message(errno));
  }
  std::array<char, 4> start{};
  stream.read(start.data(), start.size());
  if (std::string_view{start.data(), 2} == "\xEF\xBE") {
    throw InputError("not an HDF5 file; it is an mkFit event file, which MkFitSource reads");
  }
  if (H5Fis_hdf5(path.c_str()) <= 0) {
    throw InputError("not an HDF5 file");
  }
}

}  // namespace

Handle openFile(const std::string& path) {
  checkIsHdf5(path);
  try {
    return Handle{H5Fopen(path.c_str(), H5F_ACC_RDONLY, fileAccess())};
  } catch (const InputError& error) {
    throw InputError(concat("is damaged, truncated or still being written; ", error.what()));
  }
}

void checkIsHere(hid_t group, const std::string& name) {
  H5L_info_t link{};
  checked(H5Lget_info(group, name.c_str(), &link, H5P_DEFAULT));
  if (link.type != H5L_TYPE_HARD) {
    throw InputError(concat("'", name, "' is a link, and links are not followed"));
  }
}

void checkRowsAreHere(hid_t dataset) {
  const Handle creation{H5Dget_create_plist(dataset)};
  if (H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) != 0) {
    throw InputError("its rows are kept in other files");
  }
  if (H5Pget_layout(creation) == H5D_CHUNKED) {
    std::array<hsize_t, H5S_MAX_RANK> extents{};
    const int rank = checked(H5Pget_chunk(creation, H5S_MAX_RANK, extents.data()));
    auto bytes = static_cast<double>(H5Tget_size(Handle{H5Dget_type(dataset)}));
    for (int axis = 0; axis < rank; ++axis) {
      bytes *= static_cast<double>(extents[axis]);
    }
    if (bytes > largestChunk) {
      throw InputError(concat("its chunks are larger than the limit of ", largestChunk >> 20, " MiB"));
    }
  }
}

}  // namespace bt::hdf5::detail
