#pragma once

#include <string>
#include <vector>

namespace bt::trackml {

/// The hits files that a prefix stands for, in the order of their names: PREFIX-hits.csv if there is one,
/// else all that start with the prefix or lie in the folder of that name. Each may end in .gz; the plain one
/// comes first. A hits file stands for itself.
std::vector<std::string> hitsFilesOf(const std::string& prefix);

/// The same event's table of another kind, such as "truth". Empty if there is none.
std::string companionOf(const std::string& hitsFile, const std::string& kind);

/// The detectors.csv beside a hits file, or else in the folder above. If there is none, where it should be.
std::string sensorFileOf(const std::string& hitsFile);

}  // namespace bt::trackml
