#pragma once

// A gzip file is a series of members, each compressed on its own (RFC 1952).

#include <memory>
#include <span>
#include <string>
#include <string_view>

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib's

namespace bt::stream {

inline bool isGzip(std::string_view start) {
  return start.starts_with("\x1f\x8b");
}

/// Events are mostly random digits, in which a search for repeats costs much and finds little.
enum class Packing { stored, huffman };

std::string gzipMember(std::string_view text, Packing packing);

class Inflater {
public:
  Inflater();
  ~Inflater();

  /// Consumes some of `input`, never past the end of a member, and returns the number of bytes made.
  /// Throws InputError, which names no file.
  std::size_t inflate(std::string_view& input, std::span<char> output);
  bool isBetweenMembers() const { return betweenMembers_; }

private:
  std::unique_ptr<z_stream_s> stream_;
  bool betweenMembers_ = true;
};

}  // namespace bt::stream
