#include "Bridge/TextStream/FramedFile.h"

#include <algorithm>
#include <filesystem>

#include "Bridge/TextStream/Gzip.h"
#include "Core/Base/Error.h"

namespace bt::stream {
namespace {

constexpr std::size_t chunkBytes = std::size_t{128} << 10;

}  // namespace

std::string Frame::encodedFooter(const FileOptions& options) const {
  return options.gzip ? gzipMember(footer, Packing::stored) : footer;
}

std::string encodeBlock(std::string text, const FileOptions& options) {
  return options.gzip && !text.empty() ? gzipMember(text, Packing::huffman) : std::move(text);
}

FramedFile::FramedFile(const std::string& path, const Frame& frame, const FileOptions& options)
    : path_{path}, file_{path, std::ios::binary}, size_{std::filesystem::file_size(path)} {
  const std::string footer = frame.encodedFooter(options);
  const bool hasHeader =
      isGzip(read(0, size_)) == options.gzip && (options.gzip ? unpackHeader() : readHeader(frame));
  if (!hasHeader || size_ < begin_ + footer.size() || read(size_ - footer.size(), size_) != footer) {
    throw InputError(concat(path, ": this is no whole ", options.gzip ? "gzip " : "plain ", frame.format,
                            " file of ours"));
  }
  end_ = size_ - footer.size();
}

void FramedFile::copyEvents(Descriptor& to) {
  for (std::uintmax_t at = begin_; at < end_; at += chunkBytes) {
    to.write(read(at, end_));
  }
}

std::string_view FramedFile::read(std::uintmax_t from, std::uintmax_t to) {
  chunk_.resize(std::min<std::uintmax_t>(to - from, chunkBytes));
  if (!file_.seekg(static_cast<std::streamoff>(from)).read(chunk_.data(), std::ssize(chunk_))) {
    throw InputError(concat(path_, ": cannot read it"));
  }
  return chunk_;
}

bool FramedFile::readHeader(const Frame& frame) {
  while (header_.size() < size_) {
    header_ += read(header_.size(), size_);
    if (const std::size_t length = frame.headerLength(header_); length != std::string::npos) {
      header_.resize(length);
      begin_ = length;
      return true;
    }
  }
  return false;
}

bool FramedFile::unpackHeader() {
  Inflater inflater;
  std::string room(chunkBytes, '\0');
  while (begin_ < size_) {
    std::string_view bytes = read(begin_, size_);
    header_.append(room, 0, inflater.inflate(bytes, room));
    begin_ += chunk_.size() - bytes.size();
    if (inflater.isBetweenMembers()) {
      return true;
    }
  }
  return false;
}

}  // namespace bt::stream
