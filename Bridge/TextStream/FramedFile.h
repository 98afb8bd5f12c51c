#pragma once

// Files of events as text: a header, blocks of events, and a footer. With gzip each of these is a member of
// its own, so files join without being unpacked.

#include <cstdint>
#include <fstream>
#include <string>
#include <string_view>

#include "Bridge/TextStream/Descriptor.h"

namespace bt::stream {

/// What all parts of a file have in common.
struct FileOptions {
  bool gzip = false;
  std::string version;  ///< of this program
  std::string job;      ///< stored in the header, unless it is empty
};

/// What a format puts around its events.
struct Frame {
  std::string format;
  /// The length of the header with which the text starts; npos if the text is too short to tell.
  std::size_t (*headerLength)(std::string_view text);
  std::string footer;

  /// Never compressed, so that its bytes are the same with any version of zlib.
  std::string encodedFooter(const FileOptions& options) const;
};

/// Turns a header, or the text of some events, into the bytes of a file. It may run on any thread.
std::string encodeBlock(std::string text, const FileOptions& options);

/// A file of ours that is to become part of another.
class FramedFile {
public:
  /// Throws InputError unless the file is whole, and compressed as the options say.
  FramedFile(const std::string& path, const Frame& frame, const FileOptions& options);

  const std::string& header() const { return header_; }
  bool hasEvents() const { return begin_ < end_; }
  void copyEvents(Descriptor& to);

private:
  /// No more than a chunk.
  std::string_view read(std::uintmax_t from, std::uintmax_t to);
  bool readHeader(const Frame& frame);
  bool unpackHeader();

  std::string path_, header_, chunk_;
  std::ifstream file_;
  std::uintmax_t size_, begin_ = 0, end_ = 0;
};

}  // namespace bt::stream
