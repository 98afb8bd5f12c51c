#pragma once

// YODA 2's text format. A file is any number of these blocks, one after another.

#include <string>
#include <string_view>

#include "Core/Analysis/Histogram.h"

namespace bt {

/// The object's path is /folder/name. Characters that a path cannot hold are written as %XX.
/// Numbers read back exactly.
std::string yodaText(std::string_view folder, const Histogram& histogram);
std::string yodaText(std::string_view folder, const Estimate& estimate);

}  // namespace bt
