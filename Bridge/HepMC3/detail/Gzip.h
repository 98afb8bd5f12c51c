#pragma once

// A gzip file is a series of members, each compressed on its own (RFC 1952).

#include <memory>
#include <span>
#include <string>
#include <string_view>

struct z_stream_s;

namespace bt::hepmc3::detail {

inline bool isGzip(std::string_view start) {
  return start.starts_with("\x1f\x8b");
}

/// One member. Level 0 stores the text as it is.
std::string gzipMember(std::string_view text, int level);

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

}  // namespace bt::hepmc3::detail
