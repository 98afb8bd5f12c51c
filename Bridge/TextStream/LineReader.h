#pragma once

#include <cstdint>
#include <limits>

#include "Bridge/TextStream/ByteReader.h"

namespace bt::stream {

/// The lines of a file or pipe in UTF-8, plain or gzip. They end in LF, CRLF or CR.
class LineReader {
public:
  explicit LineReader(const std::string& path, std::function<bool()> cancelled = {});

  /// The next line, without its end and any byte order mark. It lasts until the next call.
  std::optional<std::string_view> nextWithBlanks();
  /// The same without the blanks around it.
  std::optional<std::string_view> next();

  /// The lines from here to the next such call may have so many bytes, so that an endless stream ends in an
  /// error. `what` is a literal that names them in it, such as "this event".
  void allow(std::size_t bytes, const char* what);

  const std::string& path() const { return bytes_.path(); }
  /// Of the latest line, from 1.
  std::int64_t number() const { return number_; }
  /// "file:line"
  std::string place() const;

  /// Throws InputError at the latest line.
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... cause) const {
    throw InputError(concat(place(), ": ", cause...));
  }

private:
  bool refill();
  std::size_t unifyLineEnds(std::span<char> block);
  [[noreturn]] void failLongerThan(std::size_t bytes, const char* what) const;

  ByteReader bytes_;
  std::vector<char> buffer_;
  std::string_view text_;     // what is left in the buffer
  bool afterReturn_ = false;  // the latest block ended in CR
  std::int64_t number_ = 0;
  std::size_t allowed_ = std::numeric_limits<std::size_t>::max(), used_ = 0;
  const char* limited_ = "";
};

}  // namespace bt::stream
