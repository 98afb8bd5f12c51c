#include "Bridge/Framework/detail/OutputFolder.h"

#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <set>

namespace bt::detail {
namespace {

namespace fs = std::filesystem;

/// Through a link, the file that it points to is the one to replace.
fs::path behindLinks(const fs::path& path) {
  std::error_code missing;
  return !isStream(path) && fs::exists(path, missing) ? fs::canonical(path) : path;
}

void copyToStream(const fs::path& file, const fs::path& stream) {
  std::ofstream to{stream, std::ios::binary | std::ios::app};
  if (fs::file_size(file) > 0) {
    to << std::ifstream{file, std::ios::binary}.rdbuf();
  }
  if (!to.flush()) {
    throw Error(concat(stream.string(), ": cannot write it: ", std::generic_category().message(errno)));
  }
}

/// A link stands for a draft outside the folder.
void removePart(const fs::directory_entry& part) {
  if (part.is_symlink()) {
    if (const fs::path draft = fs::read_symlink(part); draft.filename().string().starts_with(draftPrefix)) {
      std::error_code outOfReach;
      fs::remove(draft, outOfReach);
    }
  }
  fs::remove(part);
}

}  // namespace

OutputFolder::OutputFolder(const std::string& path) {
  if (path.empty()) {
    return;
  }
  const std::string failure = concat(path, ": cannot write to this output folder");
  prepareFolder(path, failure);
  path_ = fs::canonical(path);
  lock_.emplace(path_);
  parts_ = path_ / ".parts";
  prepareFolder(parts_, failure);
  removeUnnamedParts();
}

OutputFolder::~OutputFolder() {
  std::error_code stays;
  for (const Staged& staged : staged_) {
    fs::remove(staged.file, stays);
  }
  if (!parts_.empty()) {
    removeUnnamedParts();
    fs::remove(parts_, stays);  // only if it is empty
  }
}

void OutputFolder::removeUnnamedParts() const try {
  if (fs::is_empty(parts_)) {
    return;
  }
  std::set<fs::path> needed;
  for (const Manifest& manifest : manifests()) {
    for (const auto& [label, parts] : manifest.parts) {
      for (const Part& part : parts) {
        needed.insert(part.path);
      }
    }
  }
  // Or a power cut could bring back an earlier manifest without its parts.
  syncToDisk(parts_);
  for (const fs::directory_entry& entry : fs::directory_iterator{parts_}) {
    if (!needed.contains(entry.path()) && entry.path().filename().string().starts_with("part-")) {
      removePart(entry);
    }
  }
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): when in doubt, the files stay
}

void OutputFolder::checkTarget(const fs::path& target) {
  std::error_code missing;
  if (fs::is_directory(target, missing)) {
    throw InputError(concat(target.string(), ": cannot write it: it is a folder"));
  }
  const fs::path folder = behindLinks(target).parent_path();
  if (::access((isStream(target) ? target : folder).c_str(), W_OK) != 0) {
    throw InputError(concat(target.string(), ": cannot write it: ", std::generic_category().message(errno)));
  }
  if (parts_.empty()) {
    const fs::path scratch =
        (isStream(target) ? fs::temp_directory_path() : folder) / concat(draftPrefix, token_);
    std::error_code error;
    if (fs::create_directory(scratch, error); error) {
      throw InputError(concat(target.string(), ": cannot write it: ", error.message()));
    }
    parts_ = scratch;
  }
}

fs::path OutputFolder::newPart(const std::string& suffix) {
  return parts_ / concat("part-", token_, "-", names_++, "-", suffix);
}

fs::path OutputFolder::stage(const fs::path& target) {
  const fs::path real = behindLinks(target);
  // Renaming works only within one file system.
  const bool nearby = real.parent_path() == path_ || isStream(real);
  const fs::path file =
      nearby ? newPart(target.filename()) : real.parent_path() / concat(draftPrefix, token_, "-", names_++);
  if (!nearby && exists()) {
    std::error_code noLinks;
    fs::create_symlink(file, newPart("draft"),
                       noLinks);  // for the next job to find it, if this one is killed
  }
  staged_.push_back({file, real});
  return file;
}

std::vector<Manifest> OutputFolder::manifests() const {
  std::vector<Manifest> found;
  for (const fs::path& file : {runningManifest(), finalManifest(path_)}) {
    if (exists() && fs::exists(file)) {
      found.push_back(Manifest::read(file, path_));
    }
  }
  return found;
}

void OutputFolder::adoptParts(Manifest& manifest) {
  for (auto& [label, parts] : manifest.parts) {
    for (Part& part : parts) {
      if (part.path.parent_path() != parts_) {
        const fs::path name = newPart(label);
        std::error_code noLinks;
        if (fs::create_hard_link(behindLinks(part.path), name, noLinks); noLinks) {
          fs::copy_file(part.path, name);
          syncToDisk(name);
        }
        part.path = name;
      }
    }
  }
}

void OutputFolder::commit(const Manifest& manifest) {
  const fs::path file = newPart("manifest.json");
  writeFile(file, manifest.text(path_));
  syncToDisk(parts_);
  moveIntoPlace(file, runningManifest());
}

void OutputFolder::publish() {
  for (const Staged& staged : staged_) {
    if (isStream(staged.target)) {
      copyToStream(staged.file, staged.target);
    } else {
      syncToDisk(staged.file);
    }
  }
  if (exists()) {
    // If the job is killed from here on, no summary vouches for a mix of old and new files.
    for (const fs::path& file : {behindLinks(path_ / "summary.json"), behindLinks(finalManifest(path_))}) {
      if (!isStream(file) && fs::remove(file)) {
        syncToDisk(file.parent_path());
      }
    }
  }
  for (const Staged& staged : staged_) {
    if (!isStream(staged.target)) {
      moveIntoPlace(staged.file, staged.target);
    }
  }
  if (exists()) {
    fs::remove(runningManifest());
  }
}

}  // namespace bt::detail
