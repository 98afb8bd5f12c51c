#pragma once

#include <string_view>

#include "Bridge/Framework/Json.h"

namespace bt {

/// Throws InputError unless the key `format` of a `kind` file is from 1 to `newest`. Call it before reading
/// any other key, so that a file of a later version is not blamed for what is new in it.
void checkFormatVersion(const Json& file, std::string_view kind, int newest);

/// The same for a kind of file that may leave the key out.
void checkFormatVersionIfGiven(const Json& file, std::string_view kind, int newest);

}  // namespace bt
