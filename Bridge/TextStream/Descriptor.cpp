#include "Bridge/TextStream/Descriptor.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "Core/Base/Error.h"

namespace bt::stream {
namespace {

constexpr int millisecondsPerWait = 50;

/// Never waits, not even for the other end of a named pipe.
int openAtOnce(const std::string& path, Descriptor::Mode mode) {
  const bool reading = mode == Descriptor::Mode::read;
  if (path == (reading ? "/dev/stdin" : "/dev/stdout")) {
    return ::fcntl(reading ? STDIN_FILENO : STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  }
  return ::open(path.c_str(), (reading ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC) | O_NONBLOCK | O_CLOEXEC,
                0666);
}

bool becomesReady(int descriptor, short events) {
  pollfd request{descriptor, events, 0};
  return ::poll(&request, 1, millisecondsPerWait) > 0;
}

}  // namespace

Descriptor::Descriptor(std::string path, Mode mode, std::function<bool()> cancelled)
    : path_{std::move(path)}, mode_{mode}, cancelled_{std::move(cancelled)} {
  std::error_code missing;
  const bool isPipe = std::filesystem::is_fifo(path_, missing);
  while ((number_ = openAtOnce(path_, mode)) < 0) {
    if (!isPipe || errno != ENXIO) {
      fail();
    }
    if (isCancelled()) {
      throw Error("interrupted while waiting for a reader of the pipe");
    }
    ::poll(nullptr, 0, millisecondsPerWait);
  }
#ifdef F_SETPIPE_SZ
  // The usual 64 KiB hold three events, and the two programs would take turns. Only a pipe accepts this.
  ::fcntl(number_, F_SETPIPE_SZ, 1 << 20);
#endif
}

Descriptor::~Descriptor() {
  if (number_ >= 0) {
    ::close(number_);
  }
}

void Descriptor::fail() const {
  const int cause = errno;
  if (mode_ == Mode::read) {
    throw InputError(concat(path_, ": cannot read it: ", std::generic_category().message(cause)));
  }
  throw Error(cause == EPIPE ? "the reader has closed the pipe" : std::generic_category().message(cause));
}

std::size_t Descriptor::read(std::span<char> into) {
  while (!isCancelled()) {
    // A named pipe reads as ended until its writer has come, but does not poll as such.
    if (!becomesReady(number_, POLLIN)) {
      continue;
    }
    const ssize_t count = ::read(number_, into.data(), into.size());
    if (count >= 0) {
      return count;
    }
    if (errno != EINTR && errno != EAGAIN) {
      fail();
    }
  }
  throw Cancelled{};
}

void Descriptor::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(number_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {
      becomesReady(number_, POLLOUT);
    } else if (errno != EINTR) {
      fail();
    }
  }
}

void Descriptor::rewind() {
  if (::lseek(number_, 0, SEEK_SET) != 0) {
    fail();
  }
}

void Descriptor::close() {
  if (::close(std::exchange(number_, -1)) != 0) {
    fail();
  }
}

}  // namespace bt::stream
