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

/// Puts the contents in place of the file, in one step. Several processes may do so at once.
void replaceFile(const std::filesystem::path& path, std::string_view contents);

/// Makes a folder and its parents if need be, so that they last. Unless it can then be written, this throws
/// `failure` with the reason: as Error if the disk is at fault, and else as InputError.
void prepareFolder(const std::filesystem::path& folder, const std::string& failure);

/// What every file that is not yet whole starts with, if it lies among a user's files.
inline constexpr std::string_view draftPrefix = ".bunchtrain-";
/// Random hexadecimal digits, for names that no other process has.
std::string uniqueToken();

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
