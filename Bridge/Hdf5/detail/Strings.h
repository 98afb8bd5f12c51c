#pragma once

// Text as h5py and HighFive keep it: of variable length when we write, and of either kind when we read.

#include <string>
#include <vector>

#include "Bridge/Hdf5/detail/Library.h"

namespace bt::hdf5::detail {

void setStrings(hid_t object, const char* attribute, const std::vector<std::string>& strings);
/// Makes a dataset that is one string.
void writeString(hid_t group, const char* name, const std::string& text);

// These throw InputError if what they find is not text, or is beyond all reason in size.

/// Empty if the attribute is absent.
std::vector<std::string> stringsOf(hid_t object, const char* attribute);
std::string readString(hid_t group, const char* name);

}  // namespace bt::hdf5::detail
