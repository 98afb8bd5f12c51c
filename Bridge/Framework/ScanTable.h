#pragma once

// The result of Scan::run, with one row for each point.

#include <string>

#include "Bridge/Framework/Json.h"

namespace bt {

/// The varied keys, the times, and every numeric result of every module as "label.name".
std::string scanCsv(const Json& scan);

/// For a terminal. Its figures are the efficiency, fake rate and duplicate rate of modules that have them;
/// without any, the results that differ between points.
std::string scanTable(const Json& scan);

}  // namespace bt
