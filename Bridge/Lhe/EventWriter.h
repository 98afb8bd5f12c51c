#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "Bridge/Lhe/Records.h"
#include "Bridge/TextStream/FramedFile.h"

namespace bt::lhe {

using stream::encodeBlock;
using stream::FileOptions;

/// An LHE file or pipe that is being written. Its calls throw Error.
class EventWriter {
public:
  /// A named pipe opens once it has a reader; `cancelled` ends the wait.
  EventWriter(const std::string& path, FileOptions options, std::function<bool()> cancelled = {});

  bool isStarted() const { return started_; }
  /// Writes the header, before the first block.
  void start(const Run& run);
  /// `block` comes from encodeBlock.
  void append(std::string_view block);
  /// Adds the events of a file that this class wrote with the same kind of compression. The first that has
  /// any gives the header.
  void appendFile(const std::string& path);
  /// Without this call, the file reads as truncated.
  void close();

private:
  FileOptions options_;
  stream::Descriptor file_;
  bool started_ = false;
  std::vector<std::string> weightIds_;
};

/// Joins files that EventWriter wrote with this kind of compression, under the first run that has events.
void join(const std::vector<std::string>& parts, const std::string& path, const FileOptions& options);

}  // namespace bt::lhe
