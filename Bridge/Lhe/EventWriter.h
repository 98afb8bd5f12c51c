#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "Bridge/Lhe/Records.h"

namespace bt::stream {
class Descriptor;
}

namespace bt::lhe {

/// What all parts of a file have in common.
struct FileOptions {
  bool gzip = false;
  std::string version;  ///< of this program
  std::string job;      ///< stored in the header, unless it is empty
};

/// Turns the text of formatEvents into the bytes of a file. Each block is compressed alone, on any thread.
std::string encodeBlock(std::string text, const FileOptions& options);

/// An LHE file or pipe that is being written. Its calls throw Error.
class EventWriter {
public:
  /// A named pipe opens once it has a reader; `cancelled` ends the wait.
  EventWriter(const std::string& path, FileOptions options, std::function<bool()> cancelled = {});
  ~EventWriter();

  bool isStarted() const { return started_; }
  /// Writes the header, before the first block.
  void start(const Run& run);
  /// `block` comes from encodeBlock.
  void append(std::string_view block);
  /// Without this call, the file reads as truncated.
  void close();

private:
  FileOptions options_;
  std::unique_ptr<stream::Descriptor> file_;
  bool started_ = false;
};

/// Joins files that EventWriter wrote with this kind of compression, under the first run that has events.
void join(const std::vector<std::string>& parts, const std::string& path, const FileOptions& options);

}  // namespace bt::lhe
