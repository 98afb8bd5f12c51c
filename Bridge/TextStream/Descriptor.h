#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace bt::stream {

/// Thrown out of a wait for the other end of a pipe.
struct Cancelled {};

/// An open file or pipe. /dev/stdin and /dev/stdout mean the process's own streams, whatever they lead to.
/// While it waits for a pipe, it asks `cancelled` a few times a second, if that is given.
class Descriptor {
public:
  enum class Mode { read, write };

  /// Throws InputError if there is nothing to read there, and Error if it cannot be written.
  Descriptor(std::string path, Mode mode, std::function<bool()> cancelled = {});
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  const std::string& path() const { return path_; }

  /// Returns the number of bytes, which is 0 only at the end.
  std::size_t read(std::span<char> into);
  void write(std::string_view bytes);
  /// What is written next replaces the start of the file.
  void rewind();
  /// Throws Error unless all that was written has been taken.
  void close();

private:
  [[noreturn]] void fail() const;
  bool isCancelled() const { return cancelled_ && cancelled_(); }

  std::string path_;
  Mode mode_;
  std::function<bool()> cancelled_;
  int number_ = -1;
};

}  // namespace bt::stream
