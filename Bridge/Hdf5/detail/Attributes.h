#pragma once

#include <optional>
#include <string>
#include <vector>

#include "Bridge/Hdf5/detail/Library.h"

namespace bt::hdf5::detail {

/// Text is stored with a fixed length, since only that is covered by HDF5's checksums.
void setText(hid_t object, const char* name, const std::string& text);
void setInteger(hid_t object, const char* name, int value);

std::vector<std::string> attributeNames(hid_t object);

// These give nothing if the attribute is absent, and throw InputError if it is of another kind.

std::optional<std::string> textOf(hid_t object, const char* name);
std::optional<int> integerOf(hid_t object, const char* name);

}  // namespace bt::hdf5::detail
