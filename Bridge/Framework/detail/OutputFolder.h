#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "Bridge/Framework/detail/Files.h"
#include "Bridge/Framework/detail/Manifest.h"

namespace bt::detail {

/// Where a job's files are made and then given their names.
///
/// DIR/manifest.json describes the files in DIR. DIR/.parts holds a running job's parts and manifest, and
/// final files until all of them are whole. Without a DIR, a temporary folder takes the place of .parts.
class OutputFolder {
public:
  /// Creates and locks the folder, and frees the room that a killed job has wasted. Throws InputError if it
  /// cannot be written.
  explicit OutputFolder(const std::string& path);
  /// Removes whatever no manifest names.
  ~OutputFolder();

  bool exists() const { return !path_.empty(); }
  const std::filesystem::path& path() const { return path_; }

  /// Throws InputError unless a final file can be put there.
  void checkTarget(const std::filesystem::path& target);

  /// A new name, for a part or for a file that is not yet whole.
  std::filesystem::path newPart(const std::string& suffix);
  /// A new name from which publish() can move a file to `target`.
  std::filesystem::path stage(const std::filesystem::path& target);

  /// Those of an unfinished job and of the final files, newest first, where they exist.
  std::vector<Manifest> manifests() const;
  /// Gives the manifest's final files second names as parts, so that they outlast being replaced.
  void adoptParts(Manifest& manifest);

  /// Replaces the unfinished job's manifest in one step.
  void commit(const Manifest& manifest);
  /// Moves the staged files into place, in the order of staging.
  void publish();

  static std::filesystem::path finalManifest(const std::filesystem::path& folder) {
    return folder / "manifest.json";
  }

private:
  struct Staged {
    std::filesystem::path file, target;
  };

  std::filesystem::path runningManifest() const { return parts_ / "manifest.json"; }
  void removeUnnamedParts() const;

  std::filesystem::path path_, parts_;
  std::optional<FolderLock> lock_;
  std::string token_ = uniqueToken();
  int names_ = 0;
  std::vector<Staged> staged_;
};

}  // namespace bt::detail
