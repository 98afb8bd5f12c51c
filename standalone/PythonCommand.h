#pragma once

#include "CommandLine.h"

namespace bt {

/// Whether the Python package carries out this command.
bool isPythonCommand(const CommandLine& line);

/// Replaces this process by Python, and hands it the checked command line and the resolved job as JSON.
/// The other end is python/bunchtrain/_commands.py.
[[noreturn]] void handToPython(const CommandLine& line);

}  // namespace bt
