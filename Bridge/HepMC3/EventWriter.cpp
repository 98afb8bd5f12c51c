#include "Bridge/HepMC3/EventWriter.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>

#include "Bridge/HepMC3/detail/Format.h"
#include "Bridge/TextStream/Descriptor.h"
#include "Bridge/TextStream/Gzip.h"
#include "Core/Base/Error.h"

namespace bt::hepmc3 {
namespace {

/// The library reads lines of up to 256 KiB.
constexpr std::size_t longestJob = 200'000;
/// Room for any header of ours.
constexpr std::size_t chunkBytes = std::size_t{4} << 20;

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    result += letter == '\n' ? "\\|" : letter == '\\' ? "\\\\" : std::string(1, letter);
  }
  return result;
}

/// The library ends a name at any blank.
std::string weightsLineOf(const std::vector<std::string>& variationNames) {
  std::string line = "W Default";
  for (std::string name : variationNames) {
    std::ranges::replace_if(
        name, [](unsigned char letter) { return std::isspace(letter) != 0; }, '_');
    line += "\\|" + escaped(name);
  }
  return line;
}

/// The library spends the first 100 bytes of a standard input on finding its format, and cannot put them
/// back. Blanks make these two lines just that long, so that nothing else is lost.
std::string openingLines() {
  const std::size_t blanks = 100 - detail::versionLine.size() - detail::startLine.size() - 2;
  return concat(detail::versionLine, std::string(blanks, ' '), "\n", detail::startLine, "\n");
}

/// Never compressed, so that its bytes are the same with any version of zlib.
std::string footer(const FileOptions& options) {
  const std::string text = concat(detail::endLine, "\n\n");
  return options.gzip ? stream::gzipMember(text, stream::Packing::stored) : text;
}

/// Takes the header off the start of a file of ours, and returns its text.
std::string takeHeader(std::string_view& bytes) {
  if (!stream::isGzip(bytes)) {
    const std::size_t last = std::min(bytes.find("\nE "), bytes.find(concat("\n", detail::endLine)));
    std::string header{bytes.substr(0, last + 1)};
    bytes.remove_prefix(header.size());
    return header;
  }
  std::string header(chunkBytes, '\0');
  stream::Inflater inflater;
  header.resize(inflater.inflate(bytes, header));
  return inflater.isBetweenMembers() ? header : "";
}

}  // namespace

std::string encodeBlock(std::string text, const FileOptions& options) {
  return options.gzip ? stream::gzipMember(text, stream::Packing::huffman) : std::move(text);
}

EventWriter::EventWriter(const std::string& path, FileOptions options, std::function<bool()> cancelled)
    : options_{std::move(options)},
      file_{std::make_unique<stream::Descriptor>(path, stream::Descriptor::Mode::write,
                                                 std::move(cancelled))} {}

EventWriter::~EventWriter() = default;

void EventWriter::start(const std::string& weightsLine) {
  if (!weightsLine_.empty()) {
    if (weightsLine != weightsLine_) {
      throw InputError("the names of the weights differ from those of the earlier events");
    }
    return;
  }
  weightsLine_ = weightsLine;
  std::string header = concat(openingLines(), weightsLine, "\nT bunchtrain\\|", options_.version,
                              "\\|Event generation in batches\n");
  if (const std::string job = escaped(options_.job); !job.empty() && job.size() <= longestJob) {
    header += concat("A bunchtrain_job ", job, "\n");
  }
  file_->write(encodeBlock(header, options_));
}

void EventWriter::append(std::string_view block, const std::vector<std::string>& variationNames) {
  if (!block.empty()) {
    start(weightsLineOf(variationNames));
    file_->write(block);
  }
}

void EventWriter::appendFile(const std::string& path) {
  std::ifstream part{path, std::ios::binary};
  std::string chunk(chunkBytes, '\0');
  const auto readUpTo = [&](std::uintmax_t count) {
    part.read(chunk.data(), static_cast<std::streamsize>(std::min<std::uintmax_t>(count, chunk.size())));
    if (!part) {
      throw InputError(concat(path, ": cannot read it"));
    }
    return std::string_view{chunk.data(), static_cast<std::size_t>(part.gcount())};
  };
  const std::uintmax_t size = std::filesystem::file_size(path);
  std::string_view bytes = readUpTo(size);
  const std::size_t firstChunk = bytes.size();
  const std::string header = takeHeader(bytes);
  const std::uintmax_t headerBytes = firstChunk - bytes.size();
  const std::string end = footer(options_);
  const std::size_t weights = header.find("\nW ");
  if (weights == std::string::npos || size < headerBytes + end.size() ||
      !part.seekg(static_cast<std::streamoff>(size - end.size())) || readUpTo(end.size()) != end) {
    throw InputError(
        concat(path, ": this is no whole ", options_.gzip ? "gzip" : "plain", " HepMC3 file of ours"));
  }
  std::uintmax_t left = size - headerBytes - end.size();
  if (left > 0) {  // a file without events does not know the weights
    start(header.substr(weights + 1, header.find('\n', weights + 1) - weights - 1));
  }
  part.seekg(static_cast<std::streamoff>(headerBytes));
  for (; left > 0; left -= bytes.size()) {
    bytes = readUpTo(left);
    file_->write(bytes);
  }
}

void EventWriter::close() {
  if (weightsLine_.empty()) {
    start(weightsLineOf({}));
  }
  file_->write(footer(options_));
  file_->close();
}

}  // namespace bt::hepmc3
