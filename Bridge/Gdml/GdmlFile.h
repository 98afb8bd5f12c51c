#pragma once

#include <filesystem>

#include "Core/Geometry/Description.h"

namespace bt {

/// Reads a GDML file, plain or in gzip, with the local files that it includes. docs/geometry.md says what is
/// understood. Throws InputError with the file, line and element at fault.
geo::Description readGdml(const std::filesystem::path& file);

}  // namespace bt
