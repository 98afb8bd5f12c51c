#pragma once

#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <functional>
#include <string>

namespace bt::test {

/// A new folder that goes away with this object.
class ScratchFolder {
public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string operator/(const std::string& name) const { return path_ / name; }
  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& bytes) const;

private:
  std::filesystem::path path_;
};

std::string contentsOf(const std::string& path);

/// A file of reference/tracking in the folder BT_SHARED_DIR; empty if it is not there.
std::string referenceFile(const std::string& name);

/// The message of the InputError that `action` throws; empty if it throws none.
std::string refusalOf(const std::function<void()>& action);

/// While it lives, writes fail beyond this many bytes of a file, as on a full disk.
class FileSizeLimit {
public:
  explicit FileSizeLimit(rlim_t bytes);
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit();

private:
  rlimit before_{};
  void (*handler_)(int);
};

}  // namespace bt::test
