#pragma once

#include <iosfwd>

#include "CommandLine.h"

namespace bt {

/// For `bunchtrain me`: one line for each point of the file.
void printMatrixElements(const CommandLine& line, std::ostream& out);

}  // namespace bt
