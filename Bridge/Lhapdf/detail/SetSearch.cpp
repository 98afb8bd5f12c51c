#include "Bridge/Lhapdf/detail/SetSearch.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <vector>

#include "Core/Base/Error.h"
#include "Core/Base/Names.h"
#include "Core/Base/SharedLibrary.h"

namespace bt::detail::lhapdf {
namespace {

namespace fs = std::filesystem;

bool isFile(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

/// Empty if the folder cannot be read.
std::vector<fs::path> entriesOf(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry{folder, error}; !error && entry != fs::directory_iterator{};
       entry.increment(error)) {
    entries.push_back(entry->path());
  }
  std::ranges::sort(entries);
  return entries;
}

std::optional<int> memberNumber(const std::string& digits) {
  const bool number =
      !digits.empty() && digits.size() < 10 && digits.find_first_not_of("0123456789") == std::string::npos;
  return number ? std::optional{std::stoi(digits)} : std::nullopt;
}

/// The .info file with the folder's name, or the only one in a folder that has been renamed.
std::optional<fs::path> infoIn(fs::path folder) {
  folder = folder.has_filename() ? folder : folder.parent_path();
  if (fs::path named = folder / (folder.filename().string() + ".info"); isFile(named)) {
    return named;
  }
  std::vector<fs::path> entries = entriesOf(folder);
  std::erase_if(entries, [](const fs::path& entry) {
    return entry.extension() != ".info" || entry.filename().string().starts_with('.');
  });
  return entries.size() == 1 ? std::optional{entries[0]} : std::nullopt;
}

std::vector<fs::path> searchFolders() {
  std::vector<fs::path> folders;
  const char* variable = std::getenv("LHAPDF_DATA_PATH");  // NOLINT(concurrency-mt-unsafe): we never set it
  std::istringstream list{variable != nullptr ? variable : ""};
  for (std::string folder; std::getline(list, folder, ':');) {
    if (!folder.empty()) {
      folders.emplace_back(folder);
    }
  }
  folders.emplace_back(shippedDataFile("pdfs"));
  return folders;
}

std::optional<fs::path> infoOf(const fs::path& nameOrFolder) {
  std::optional<fs::path> info = infoIn(nameOrFolder);
  if (!nameOrFolder.has_parent_path()) {
    for (const fs::path& folder : searchFolders()) {
      info = info ? info : infoIn(folder / nameOrFolder);
    }
  }
  return info;
}

FoundSet setOfFile(const fs::path& file) {
  if (file.extension() == ".info") {
    return {file};
  }
  const std::string stem = file.stem();
  const std::size_t underscore = stem.rfind('_');
  const bool fourDigits = underscore != std::string::npos && underscore + 5 == stem.size();
  const auto member = fourDigits ? memberNumber(stem.substr(underscore + 1)) : std::nullopt;
  if (file.extension() != ".dat" || !member) {
    throw InputError(concat(file.string(),
                            ": not a file of an LHAPDF 6 set, which has a folder with NAME.info, "
                            "NAME_0000.dat and so on; an archive must be unpacked"));
  }
  const fs::path info = file.parent_path() / (stem.substr(0, underscore) + ".info");
  if (!isFile(info)) {
    throw InputError(concat(file.string(), ": the set's ", info.filename().string(), " is not beside it"));
  }
  return {info, *member};
}

[[noreturn]] void refuse(const fs::path& wanted) {
  std::error_code ignored;
  if (fs::is_directory(wanted, ignored)) {
    throw InputError(concat(wanted.string(), ": not a PDF set: the folder needs one .info file"));
  }
  if (wanted.has_parent_path()) {
    throw InputError(concat(wanted.string(), ": there is no such PDF set, file or folder"));
  }
  std::vector<std::string> names;
  std::string searched;
  for (const fs::path& folder : searchFolders()) {
    searched += (searched.empty() ? "" : ", ") + folder.string();
    for (const fs::path& entry : entriesOf(folder)) {
      if (isFile(entry / (entry.filename().string() + ".info"))) {
        names.push_back(entry.filename());
      }
    }
  }
  throw InputError(concat(unknownName("PDF set", wanted.string(), names), " (looked in ", searched,
                          "; give a path, or add the set's parent folder to LHAPDF_DATA_PATH)"));
}

}  // namespace

FoundSet findSet(const std::string& nameOrPath) {
  if (nameOrPath.empty()) {
    throw InputError("the name of the PDF set is empty");
  }
  const fs::path path{nameOrPath};
  if (isFile(path)) {
    return setOfFile(path);
  }
  if (const auto info = infoOf(path)) {
    return {*info};
  }
  const auto member = path.has_parent_path() ? memberNumber(path.filename()) : std::nullopt;
  if (!member) {
    refuse(path);
  }
  if (const auto info = infoOf(path.parent_path())) {
    return {*info, *member};
  }
  refuse(path.parent_path());
}

}  // namespace bt::detail::lhapdf
