#include "tests/Bridge/FormatSupport/Files.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "Core/Base/Error.h"

namespace bt::test {

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "bunchtrain-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) {
    throw Error("cannot make " + pattern);
  }
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string ScratchFolder::write(const std::string& name, const std::string& bytes) const {
  std::filesystem::remove(path_ / name);  // some file systems sync a file that is overwritten
  std::ofstream{path_ / name, std::ios::binary} << bytes;
  return path_ / name;
}

std::string contentsOf(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream{path, std::ios::binary}.rdbuf();
  return bytes.str();
}

std::string referenceFile(const std::string& name) {
  const char* shared = std::getenv("BT_SHARED_DIR");
  const std::string path = concat(shared != nullptr ? shared : "", "/reference/tracking/", name);
  return shared != nullptr && std::filesystem::exists(path) ? path : "";
}

std::string refusalOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

FileSizeLimit::FileSizeLimit(rlim_t bytes) : handler_{std::signal(SIGXFSZ, SIG_IGN)} {
  ::getrlimit(RLIMIT_FSIZE, &before_);
  const rlimit limit{bytes, before_.rlim_max};
  ::setrlimit(RLIMIT_FSIZE, &limit);
}

FileSizeLimit::~FileSizeLimit() {
  ::setrlimit(RLIMIT_FSIZE, &before_);
  std::signal(SIGXFSZ, handler_);
}

}  // namespace bt::test
