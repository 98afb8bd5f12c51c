#include "Bridge/MkFit/detail/InputFile.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "Core/Base/Error.h"

namespace bt::mkfit::detail {

// O_NONBLOCK keeps a named pipe from hanging the call; it has no effect on a regular file.
InputFile::InputFile(const std::string& path)
    : path_{path}, descriptor_{::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)} {
  if (descriptor_ < 0) {
    throw InputError(concat(path, ": cannot be opened: ", std::generic_category().message(errno)));
  }
  struct stat facts {};
  if (::fstat(descriptor_, &facts) != 0 || !S_ISREG(facts.st_mode)) {
    ::close(descriptor_);
    throw InputError(concat(path, ": is not a regular file; events cannot be read from a folder or a pipe"));
  }
  size_ = facts.st_size;
}

InputFile::~InputFile() {
  ::close(descriptor_);
}

void InputFile::read(std::int64_t position, std::span<std::byte> to) const {
  while (!to.empty()) {
    const ssize_t got = ::pread(descriptor_, to.data(), to.size(), position);
    if (got > 0) {
      to = to.subspan(got);
      position += got;
    } else if (got == 0) {
      throw InputError(concat(path_, ": byte ", position, ": the file is truncated"));
    } else if (errno != EINTR) {
      throw InputError(concat(path_, ": byte ", position, ": ", std::generic_category().message(errno)));
    }
  }
}

}  // namespace bt::mkfit::detail
