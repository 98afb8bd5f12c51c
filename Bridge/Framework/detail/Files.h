#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace bt::detail {

/// A pipe, a terminal, /dev/null or a standard stream: it can be neither read twice nor replaced.
bool isStream(const std::filesystem::path& path);

/// The whole file. Throws InputError if it cannot be read or is larger than `limit` bytes.
std::string readFile(const std::filesystem::path& path, std::size_t limit);

/// "xxh3:" and 32 hexadecimal digits. Throws InputError if the file cannot be read.
std::string checksumOf(const std::filesystem::path& path);

/// Writes and syncs. Throws Error with the system's reason.
void writeFile(const std::filesystem::path& path, std::string_view contents);

/// Returns once a file's contents, or a folder's entries, are on the disk.
void syncToDisk(const std::filesystem::path& path);

/// Renames, and makes that last.
void moveIntoPlace(const std::filesystem::path& from, const std::filesystem::path& to);

/// Keeps other processes and jobs out of a folder for as long as it lives.
class FolderLock {
public:
  /// Throws InputError if another holds it.
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

private:
  int descriptor_;
};

}  // namespace bt::detail
