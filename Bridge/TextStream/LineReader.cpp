#include "Bridge/TextStream/LineReader.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "Core/Base/Text.h"

namespace bt::stream {
namespace {

constexpr std::size_t bufferBytes = std::size_t{64} << 10;
constexpr std::size_t longestLine = std::size_t{64} << 20;

}  // namespace

LineReader::LineReader(const std::string& path, std::function<bool()> cancelled)
    : bytes_{path, std::move(cancelled)}, buffer_(bufferBytes) {}

std::string LineReader::place() const {
  return concat(path(), ":", std::max<std::int64_t>(number_, 1));
}

void LineReader::failLongerThan(std::size_t bytes, const char* what) const {
  fail(what, " is longer than the limit of ", bytes >> 20, " MiB");
}

void LineReader::allow(std::size_t bytes, const char* what) {
  allowed_ = bytes;
  used_ = 0;
  limited_ = what;
}

std::optional<std::string_view> LineReader::nextWithBlanks() {
  std::size_t length = text_.find('\n');
  while (length == std::string_view::npos) {
    const std::size_t searched = text_.size();
    if (refill()) {
      length = text_.find('\n', searched);
    } else if (text_.empty()) {
      return std::nullopt;
    } else {
      length = text_.size();
    }
  }
  std::string_view line = text_.substr(0, length);
  text_.remove_prefix(std::min(length + 1, text_.size()));
  if (++number_ == 1 && (line.starts_with("\xff\xfe") || line.starts_with("\xfe\xff"))) {
    fail("the text is UTF-16; save it as UTF-8");
  }
  used_ += length + 1;
  if (used_ > allowed_) {
    failLongerThan(allowed_, limited_);
  }
  if (constexpr std::string_view mark = "\xef\xbb\xbf"; line.starts_with(mark)) {
    line.remove_prefix(mark.size());
  }
  return line;
}

std::optional<std::string_view> LineReader::next() {
  const std::optional<std::string_view> line = nextWithBlanks();
  return line ? std::optional{trimmed(*line)} : std::nullopt;
}

/// Moves the unfinished line to the front, and adds to it. False at the end.
bool LineReader::refill() {
  const std::size_t kept = text_.size();
  if (kept >= longestLine) {
    ++number_;
    failLongerThan(longestLine, "this line");
  }
  if (kept > 0 && text_.data() != buffer_.data()) {
    std::memmove(buffer_.data(), text_.data(), kept);
  }
  if (kept == buffer_.size()) {
    buffer_.resize(2 * kept);
  }
  const std::span<char> room = std::span{buffer_}.subspan(kept);
  try {
    const std::size_t added = bytes_.read(room);
    text_ = {buffer_.data(), kept + unifyLineEnds(room.first(added))};
    return added > 0;
  } catch (const BadPacking& error) {
    fail(error.what());
  }
}

/// Turns CRLF and CR into LF, and returns the block's new length.
std::size_t LineReader::unifyLineEnds(std::span<char> block) {
  if (!afterReturn_ && std::string_view{block.data(), block.size()}.find('\r') == std::string_view::npos) {
    return block.size();
  }
  std::size_t length = 0;
  bool afterReturn = afterReturn_;
  for (const char letter : block) {
    block[length] = letter == '\r' ? '\n' : letter;
    length += afterReturn && letter == '\n' ? 0 : 1;
    afterReturn = letter == '\r';
  }
  afterReturn_ = afterReturn;
  return length;
}

}  // namespace bt::stream
