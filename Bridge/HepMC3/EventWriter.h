#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "Bridge/TextStream/FramedFile.h"

namespace bt::hepmc3 {

using stream::encodeBlock;
using stream::FileOptions;

/// A file or pipe that is being written. Its calls throw Error.
class EventWriter {
public:
  /// A named pipe opens once it has a reader; `cancelled` ends the wait.
  EventWriter(const std::string& path, FileOptions options, std::function<bool()> cancelled = {});

  /// `block` comes from encodeBlock. The first call's names go into the header, and must stay the same.
  void append(std::string_view block, const std::vector<std::string>& variationNames);
  /// Adds the events of a file that this class wrote with the same kind of compression.
  void appendFile(const std::string& path);
  /// Without this call, the file reads as truncated.
  void close();

private:
  void start(const std::string& weightsLine);

  FileOptions options_;
  stream::Descriptor file_;
  std::string weightsLine_;  // empty until the header is written
};

}  // namespace bt::hepmc3
