#include "Bridge/Hdf5/detail/Library.h"

#include <algorithm>
#include <cstdlib>
#include <mutex>

#include "Core/Base/Error.h"

namespace bt::hdf5::detail {
namespace {

/// Process-wide, like the state that it guards.
std::recursive_mutex& libraryMutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

/// The library leaks when it meets damaged metadata, and prints a long complaint about that at exit unless
/// its printing is off. Exit handlers run in reverse, so this one, added after the library's, comes first.
void keepExitQuiet() {
  [[maybe_unused]] static const int added = std::atexit([] { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); });
}

}  // namespace

Lock::Lock() {
  libraryMutex().lock();
  H5Eget_auto2(H5E_DEFAULT, &printer_, &printerData_);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

Lock::~Lock() {
  H5Eset_auto2(H5E_DEFAULT, printer_, printerData_);
  libraryMutex().unlock();
}

void throwLibraryError() {
  keepExitQuiet();
  std::string reason;
  const auto keepInnermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) {
      *static_cast<std::string*>(text) = error->desc;
    }
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keepInnermost, &reason);
  H5Eclear2(H5E_DEFAULT);
  std::ranges::replace(reason, '\n', ' ');
  throw InputError("HDF5 reports: " + reason);
}

Handle::~Handle() {
  if (id_ >= 0) {
    const Lock lock;
    H5Idec_ref(id_);
  }
}

void Handle::close() {
  if (id_ >= 0) {
    checked(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID)));
  }
}

hid_t nativeType(ElementType type) {
  switch (type) {
    case ElementType::int32:
      return H5T_NATIVE_INT32;
    case ElementType::uint32:
      return H5T_NATIVE_UINT32;
    case ElementType::int64:
      return H5T_NATIVE_INT64;
    case ElementType::uint64:
      return H5T_NATIVE_UINT64;
    case ElementType::float32:
      return H5T_NATIVE_FLOAT;
    case ElementType::float64:
      break;
  }
  return H5T_NATIVE_DOUBLE;
}

Handle fileAccess() {
  Handle access{H5Pcreate(H5P_FILE_ACCESS)};
  // Columns are gone through in order, so each needs only its latest chunk.
  checked(H5Pset_cache(access, 0, 1, 256 << 10, 1));

  H5AC_cache_config_t metadata{};
  metadata.version = H5AC__CURR_CACHE_CONFIG_VERSION;
  checked(H5Pget_mdc_config(access, &metadata));
  metadata.set_initial_size = true;
  metadata.initial_size = metadata.min_size = metadata.max_size = 512 << 10;
  checked(H5Pset_mdc_config(access, &metadata));
  return access;
}

}  // namespace bt::hdf5::detail
