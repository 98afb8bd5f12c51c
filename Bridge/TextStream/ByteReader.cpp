#include "Bridge/TextStream/ByteReader.h"

#include <utility>

namespace bt::stream {
namespace {

constexpr std::size_t bufferBytes = std::size_t{64} << 10;

}  // namespace

ByteReader::ByteReader(const std::string& path, std::function<bool()> cancelled)
    : file_{path, Descriptor::Mode::read, std::move(cancelled)}, buffer_(bufferBytes) {}

/// Adds to the bytes that wait. False at the end.
bool ByteReader::readRaw() {
  const std::size_t kept = raw_.size();  // only at the start, where they lie at the front
  const std::size_t added = ended_ ? 0 : file_.read(std::span{buffer_}.subspan(kept));
  raw_ = {buffer_.data(), kept + added};
  ended_ = added == 0;
  return !ended_;
}

void ByteReader::detectCompression() {
  while (raw_.size() < 4 && readRaw()) {
  }
  if (isGzip(raw_)) {
    inflater_.emplace();
  }
  for (const auto& [magic, tool] :
       {std::pair{"BZh", "bzip2"}, {"\xfd\x37zX", "xz"}, {"\x28\xb5\x2f\xfd", "zstd"}}) {
    if (raw_.starts_with(magic)) {
      throw BadPacking(
          concat("only gzip is read directly; send this file through '", tool, " -dc' and a pipe"));
    }
  }
}

std::size_t ByteReader::read(std::span<char> into) {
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
      throw BadPacking(error.what());
    }
  } while (!raw_.empty() || readRaw());
  if (!inflater_->isBetweenMembers()) {
    throw BadPacking("the file is truncated: its gzip data end early");
  }
  return 0;
}

}  // namespace bt::stream
