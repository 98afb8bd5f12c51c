#pragma once

#include <string>

#include "Bridge/Hdf5/detail/Library.h"
#include "Core/Base/Error.h"

namespace bt::hdf5::detail {

/// Runs `action` under the library's lock, and names the file in any fault of it.
template <class Action>
auto reading(const std::string& path, Action action) {
  const Lock lock;
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError(concat(path, ": ", error.what()));
  }
}

// These throw InputError, which leaves the file's name to the caller.

Handle openFile(const std::string& path);
/// Refuses a member that is a link.
void checkIsHere(hid_t group, const std::string& name);
void checkRowsAreHere(hid_t dataset);

}  // namespace bt::hdf5::detail
