#pragma once

// The HDF5 library has global state, and most builds of it are not thread-safe. Every call into it is made
// from this package, while a Lock lives.

#include <hdf5.h>

#include <string>
#include <utility>

#include "Core/Data/Product.h"

namespace bt::hdf5::detail {

/// Holds the process's one HDF5 mutex, which a thread may take repeatedly. Meanwhile the library prints no
/// errors; another user's setting is put back afterwards.
class Lock {
public:
  Lock();
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock();

private:
  H5E_auto2_t printer_ = nullptr;
  void* printerData_ = nullptr;
};

/// Throws InputError with the library's own reason for its latest failure. Callers add the file's name.
[[noreturn]] void throwLibraryError();

/// HDF5 reports failure by a negative result.
template <class Result>
Result checked(Result result) {
  if (result < 0) {
    throwLibraryError();
  }
  return result;
}

/// Owns an identifier of any kind.
class Handle {
public:
  Handle() = default;
  explicit Handle(hid_t id) : id_{checked(id)} {}
  Handle(Handle&& other) noexcept : id_{std::exchange(other.id_, H5I_INVALID_HID)} {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle();

  operator hid_t() const { return id_; }

  /// Unlike the destructor, this reports failure.
  void close();

private:
  hid_t id_ = H5I_INVALID_HID;
};

hid_t nativeType(ElementType type);

/// A property list for opening files, with caches that do not grow with the file.
Handle fileAccess();

}  // namespace bt::hdf5::detail
