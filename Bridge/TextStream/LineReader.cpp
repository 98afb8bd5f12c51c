#include "Bridge/TextStream/LineReader.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "Core/Base/Error.h"

namespace bt::stream {
namespace {

constexpr std::size_t bufferBytes = std::size_t{256} << 10;
constexpr std::size_t longestLine = std::size_t{64} << 20;

std::string_view trimmed(std::string_view line) {
  const auto isBlank = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; };
  if (constexpr std::string_view mark = "\xef\xbb\xbf"; line.starts_with(mark)) {
    line.remove_prefix(mark.size());
  }
  while (!line.empty() && isBlank(line.front())) {
    line.remove_prefix(1);
  }
  while (!line.empty() && isBlank(line.back())) {
    line.remove_suffix(1);
  }
  return line;
}

}  // namespace

LineReader::LineReader(const std::string& path, std::function<bool()> cancelled)
    : file_{path, Descriptor::Mode::read, std::move(cancelled)},
      rawBuffer_(bufferBytes),
      textBuffer_(bufferBytes) {}

void LineReader::fail(const std::string& cause) const {
  throw InputError(concat(file_.path(), ":", std::max<std::int64_t>(number_, 1), ": ", cause));
}

std::optional<std::string_view> LineReader::next() {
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
  const std::string_view line = text_.substr(0, length);
  text_.remove_prefix(std::min(length + 1, text_.size()));
  ++number_;
  return trimmed(line);
}

/// Moves the unfinished line to the front, and adds to it. False at the end.
bool LineReader::refill() {
  const std::size_t kept = text_.size();
  if (kept >= longestLine) {
    ++number_;
    fail(concat("this line is longer than ", longestLine >> 20, " MiB"));
  }
  if (kept > 0 && text_.data() != textBuffer_.data()) {
    std::memmove(textBuffer_.data(), text_.data(), kept);
  }
  if (kept == textBuffer_.size()) {
    textBuffer_.resize(2 * kept);
  }
  const std::size_t added = readText(std::span{textBuffer_}.subspan(kept));
  text_ = {textBuffer_.data(), kept + added};
  return added > 0;
}

/// Adds to the bytes that wait. False at the end.
bool LineReader::readRaw() {
  const std::size_t kept = raw_.size();  // only at the start, where they lie at the front
  const std::size_t added = ended_ ? 0 : file_.read(std::span{rawBuffer_}.subspan(kept));
  raw_ = {rawBuffer_.data(), kept + added};
  ended_ = added == 0;
  return !ended_;
}

void LineReader::detectCompression() {
  while (raw_.size() < 4 && readRaw()) {
  }
  if (isGzip(raw_)) {
    inflater_.emplace();
  }
  for (const auto& [magic, tool] :
       {std::pair{"BZh", "bzip2"}, {"\xfd\x37zX", "xz"}, {"\x28\xb5\x2f\xfd", "zstd"}}) {
    if (raw_.starts_with(magic)) {
      fail(concat("only gzip is read directly; send this file through '", tool, " -dc' and a pipe"));
    }
  }
}

std::size_t LineReader::readText(std::span<char> into) {
  if (!std::exchange(started_, true)) {
    detectCompression();
  }
  if (!inflater_) {
    if (raw_.empty()) {
      readRaw();
    }
    const std::size_t count = raw_.copy(into.data(), into.size());
    raw_.remove_prefix(count);
    return count;
  }
  do {
    try {
      if (const std::size_t count = inflater_->inflate(raw_, into); count > 0) {
        return count;
      }
    } catch (const InputError& error) {
      fail(error.what());
    }
  } while (!raw_.empty() || readRaw());
  if (!inflater_->isBetweenMembers()) {
    fail("the file is truncated: its gzip data end early");
  }
  return 0;
}

}  // namespace bt::stream
