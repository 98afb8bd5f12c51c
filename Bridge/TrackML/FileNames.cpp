#include "Bridge/TrackML/FileNames.h"

#include <filesystem>
#include <optional>
#include <set>

namespace bt::trackml {
namespace {

namespace fs = std::filesystem;

std::string plainOrCompressed(const std::string& plain) {
  for (const std::string& path : {plain, plain + ".gz"}) {
    if (std::error_code missing; fs::is_regular_file(path, missing)) {
      return path;
    }
  }
  return "";
}

std::optional<std::string> prefixOf(const std::string& hitsFile) {
  for (const std::string_view end : {"-hits.csv", "-hits.csv.gz"}) {
    if (hitsFile.ends_with(end)) {
      return hitsFile.substr(0, hitsFile.size() - end.size());
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> hitsFilesOf(const std::string& prefix) {
  std::error_code missing;
  if (fs::is_regular_file(prefix, missing) && prefixOf(prefix)) {
    return {prefix};
  }
  if (const std::string only = plainOrCompressed(prefix + "-hits.csv"); !only.empty()) {
    return {only};
  }
  if (fs::is_regular_file(prefix, missing)) {
    return {};
  }
  const fs::path start = fs::is_directory(prefix, missing) ? fs::path{prefix} / "" : fs::path{prefix};
  std::set<std::string> found;
  for (const auto& entry :
       fs::directory_iterator{start.has_parent_path() ? start.parent_path() : ".", missing}) {
    const std::string name = entry.path().filename();
    // Archives made on a Mac hold a hidden twin of each file.
    if (const auto event = prefixOf(entry.path());
        event && name.starts_with(start.filename().string()) && !name.starts_with('.')) {
      found.insert(plainOrCompressed(*event + "-hits.csv"));
    }
  }
  found.erase("");
  return {found.begin(), found.end()};
}

std::string companionOf(const std::string& hitsFile, const std::string& kind) {
  const std::optional<std::string> prefix = prefixOf(hitsFile);
  return prefix ? plainOrCompressed(*prefix + "-" + kind + ".csv") : "";
}

std::string sensorFileOf(const std::string& hitsFile) {
  const fs::path folder = fs::absolute(hitsFile).lexically_normal().parent_path();
  for (const fs::path& place : {folder, folder.parent_path()}) {
    if (std::string found = plainOrCompressed(place / "detectors.csv"); !found.empty()) {
      return found;
    }
  }
  return folder / "detectors.csv";
}

}  // namespace bt::trackml
