#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace bt::stream {
class Descriptor;
}

namespace bt::hepmc3 {

/// What all parts of a file have in common.
struct FileOptions {
  bool gzip = false;
  std::string version;  ///< of this program
  std::string job;      ///< stored as an attribute of the run, unless it is empty
};

/// Turns the text of formatEvents into the bytes of a file. Each block is compressed alone, on any thread.
std::string encodeBlock(std::string text, const FileOptions& options);

/// A file or pipe that is being written. Its calls throw Error.
class EventWriter {
public:
  /// A named pipe opens once it has a reader; `cancelled` ends the wait.
  EventWriter(const std::string& path, FileOptions options, std::function<bool()> cancelled = {});
  ~EventWriter();

  /// `block` comes from encodeBlock. The first call's names go into the header, and must stay the same.
  void append(std::string_view block, const std::vector<std::string>& variationNames);
  /// Adds the events of a file that this class wrote with the same kind of compression.
  void appendFile(const std::string& path);
  /// Without this call, the file reads as truncated.
  void close();

private:
  void start(const std::string& weightsLine);

  FileOptions options_;
  std::unique_ptr<stream::Descriptor> file_;
  std::string weightsLine_;  // empty until the header is written
};

}  // namespace bt::hepmc3
