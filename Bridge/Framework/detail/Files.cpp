#include "Bridge/Framework/detail/Files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <functional>
#include <random>
#include <system_error>
#include <vector>

#include "Bridge/Framework/Schema.h"
#include "Bridge/Framework/detail/Hash.h"
#include "Core/Base/Error.h"

namespace bt::detail {
namespace {

namespace fs = std::filesystem;

std::string lastError() {
  return std::generic_category().message(errno);
}

class Descriptor {
public:
  Descriptor(const fs::path& path, int flags) : value_{::open(path.c_str(), flags | O_CLOEXEC, 0666)} {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (value_ >= 0) {
      ::close(value_);
    }
  }
  int get() const { return value_; }

private:
  int value_;
};

void readInChunks(const fs::path& path, const std::function<void(std::string_view)>& take) {
  std::vector<char> chunk(std::size_t{1} << 18);
  const Descriptor file{path, O_RDONLY};
  while (file.get() >= 0) {
    const ssize_t count = ::read(file.get(), chunk.data(), chunk.size());
    if (count == 0) {
      return;
    }
    if (count > 0) {
      take({chunk.data(), static_cast<std::size_t>(count)});
    } else if (errno != EINTR) {
      break;
    }
  }
  throw InputError(concat(path.string(), ": cannot read it: ", lastError()));
}

[[noreturn]] void failToWrite(const fs::path& path) {
  const std::string reason = lastError();
  throw Error(concat(path.string(), ": cannot write it: ", reason));
}

void sync(const Descriptor& file, const fs::path& path) {
  // EINVAL: the file system has no such thing as syncing.
  if (file.get() < 0 || (::fsync(file.get()) != 0 && errno != EINVAL)) {
    failToWrite(path);
  }
}

/// Failures are told of `name`.
void writeAndSync(const fs::path& path, std::string_view contents, const fs::path& name) {
  const Descriptor file{path, O_WRONLY | O_CREAT | O_TRUNC};
  while (file.get() >= 0 && !contents.empty()) {
    const ssize_t count = ::write(file.get(), contents.data(), contents.size());
    if (count >= 0) {
      contents.remove_prefix(count);
    } else if (errno != EINTR) {
      failToWrite(name);
    }
  }
  sync(file, name);
}

}  // namespace

bool isStream(const fs::path& path) {
  std::error_code missing;
  return path == standardInput || path == standardOutput || fs::is_other(path, missing);
}

std::string readFile(const fs::path& path, std::size_t limit) {
  std::string contents;
  readInChunks(path, [&](std::string_view chunk) {
    if (contents.size() + chunk.size() > limit) {
      throw InputError(concat(path.string(), ": larger than the limit of ", limit >> 20, " MiB"));
    }
    contents += chunk;
  });
  return contents;
}

std::string checksumOf(const fs::path& path) {
  Hash hash;
  readInChunks(path, [&](std::string_view chunk) { hash.add(chunk.data(), chunk.size()); });
  return "xxh3:" + hash.value().hex();
}

void writeFile(const fs::path& path, std::string_view contents) {
  writeAndSync(path, contents, path);
}

void syncToDisk(const fs::path& path) {
  const Descriptor file{path, O_RDONLY};
  // A folder may take files from those who may not list it.
  if (file.get() >= 0 || errno != EACCES) {
    sync(file, path);
  }
}

void moveIntoPlace(const fs::path& from, const fs::path& to) {
  if (::rename(from.c_str(), to.c_str()) != 0) {
    failToWrite(to);
  }
  syncToDisk(fs::absolute(to).parent_path());
}

void replaceFile(const fs::path& path, std::string_view contents) {
  const fs::path draft = path.parent_path() / concat(draftPrefix, uniqueToken());
  try {
    writeAndSync(draft, contents, path);
    moveIntoPlace(draft, path);
  } catch (const Error&) {
    std::error_code neverMade;
    fs::remove(draft, neverMade);
    throw;
  }
}

void prepareFolder(const fs::path& folder, const std::string& failure) {
  std::error_code error;
  std::vector<fs::path> missing;
  for (fs::path path = fs::absolute(folder); path.has_relative_path() && !fs::exists(path, error);
       path = path.parent_path()) {
    missing.push_back(path);
  }
  if (fs::create_directories(folder, error); !error && ::access(folder.c_str(), W_OK) != 0) {
    error = {errno, std::generic_category()};
  }
  if (error.value() == ENOSPC || error.value() == EDQUOT || error.value() == EIO) {
    throw Error(concat(failure, ": ", error.message()));
  }
  if (error) {
    throw InputError(concat(failure, ": ", error.message()));
  }
  for (const fs::path& made : missing) {
    syncToDisk(made.parent_path());
  }
}

std::string uniqueToken() {
  std::random_device entropy;
  const auto first = entropy();
  return concat(std::hex, first, entropy());
}

FolderLock::FolderLock(const fs::path& folder) : descriptor_{::open(folder.c_str(), O_RDONLY | O_CLOEXEC)} {
  // Any other failure means that the file system has no locks, which is no reason not to run.
  if (descriptor_ >= 0 && ::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    ::close(descriptor_);
    throw InputError(concat(folder.string(), ": another job is writing to this folder"));
  }
}

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) {
    ::close(descriptor_);
  }
}

}  // namespace bt::detail
