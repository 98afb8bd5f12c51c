#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "Bridge/TextStream/Descriptor.h"
#include "Bridge/TextStream/Gzip.h"

namespace bt::stream {

/// The lines of a file or pipe, which may be compressed by gzip whatever its name.
class LineReader {
public:
  LineReader(const std::string& path, std::function<bool()> cancelled);

  /// The next line, without its end and any blanks or byte order mark around it. It lasts until the next
  /// call.
  std::optional<std::string_view> next();
  /// Of the latest line, from 1.
  std::int64_t number() const { return number_; }

  /// Throws InputError at the latest line.
  [[noreturn]] void fail(const std::string& cause) const;

private:
  bool refill();
  std::size_t readText(std::span<char> into);
  bool readRaw();
  void detectCompression();

  Descriptor file_;
  std::vector<char> rawBuffer_, textBuffer_;
  std::string_view raw_, text_;  // what is left in the two buffers
  std::optional<Inflater> inflater_;
  bool started_ = false, ended_ = false;
  std::int64_t number_ = 0;
};

}  // namespace bt::stream
