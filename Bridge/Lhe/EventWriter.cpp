#include "Bridge/Lhe/EventWriter.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "Bridge/Lhe/Header.h"
#include "Bridge/TextStream/Descriptor.h"
#include "Bridge/TextStream/Gzip.h"
#include "Core/Base/Error.h"

namespace bt::lhe {
namespace {

constexpr std::size_t chunkBytes = std::size_t{128} << 10;
constexpr std::string_view headerEnd = "</init>\n";

/// Never compressed, so that its bytes are the same with any version of zlib.
std::string footer(const FileOptions& options) {
  const std::string text = "</LesHouchesEvents>\n";
  return options.gzip ? stream::gzipMember(text, stream::Packing::stored) : text;
}

/// A file of ours, whose events lie between a header and a footer.
class Part {
public:
  Part(const std::string& path, const FileOptions& options)
      : path_{path}, file_{path, std::ios::binary}, size_{std::filesystem::file_size(path)} {
    const std::string header = options.gzip ? unpackHeader() : readHeader();
    const std::string end = footer(options);
    if (!header.ends_with(headerEnd) || size_ < begin_ + end.size() ||
        read(size_ - end.size(), size_) != end) {
      throw InputError(
          concat(path, ": this is no whole ", options.gzip ? "gzip" : "plain", " LHE file of ours"));
    }
    end_ = size_ - end.size();
    run_ = parseRun(header, path);
  }

  const Run& run() const { return run_; }
  bool hasEvents() const { return begin_ < end_; }

  void copyEvents(EventWriter& to) {
    for (std::uintmax_t at = begin_; at < end_; at += chunkBytes) {
      to.append(read(at, end_));
    }
  }

private:
  /// No more than a chunk.
  std::string_view read(std::uintmax_t from, std::uintmax_t to) {
    chunk_.resize(std::min<std::uintmax_t>(to - from, chunkBytes));
    if (!file_.seekg(static_cast<std::streamoff>(from)).read(chunk_.data(), std::ssize(chunk_))) {
      throw InputError(concat(path_, ": cannot read it"));
    }
    return chunk_;
  }

  std::string readHeader() {
    std::string text;
    while (text.size() < size_ && text.find(headerEnd) == std::string::npos) {
      text += read(text.size(), size_);
    }
    begin_ = std::min(text.find(headerEnd), text.size()) + headerEnd.size();
    return text.substr(0, begin_);
  }

  /// It is the first member.
  std::string unpackHeader() {
    stream::Inflater inflater;
    std::string text, room(chunkBytes, '\0');
    while (begin_ < size_) {
      std::string_view bytes = read(begin_, size_);
      text.append(room, 0, inflater.inflate(bytes, room));
      begin_ += chunk_.size() - bytes.size();
      if (inflater.isBetweenMembers()) {
        break;
      }
    }
    return text;
  }

  std::string path_, chunk_;
  std::ifstream file_;
  std::uintmax_t size_, begin_ = 0, end_ = 0;
  Run run_;
};

}  // namespace

std::string encodeBlock(std::string text, const FileOptions& options) {
  return options.gzip && !text.empty() ? stream::gzipMember(text, stream::Packing::huffman) : std::move(text);
}

EventWriter::EventWriter(const std::string& path, FileOptions options, std::function<bool()> cancelled)
    : options_{std::move(options)},
      file_{std::make_unique<stream::Descriptor>(path, stream::Descriptor::Mode::write,
                                                 std::move(cancelled))} {}

EventWriter::~EventWriter() = default;

void EventWriter::start(const Run& run) {
  started_ = true;
  append(encodeBlock(concat("<LesHouchesEvents version=\"3.0\">\n", formatHeader(run, options_.job),
                            formatInit(run, options_.version)),
                     options_));
}

void EventWriter::append(std::string_view block) {
  file_->write(block);
}

void EventWriter::close() {
  if (!started_) {
    start({.processes = {Process{}}});
  }
  append(footer(options_));
  file_->close();
}

void join(const std::vector<std::string>& parts, const std::string& path, const FileOptions& options) {
  EventWriter joined{path, options};
  std::vector<std::string> weights;
  for (const std::string& name : parts) {
    Part part{name, options};
    if (!part.hasEvents()) {
      continue;
    }
    if (!joined.isStarted()) {
      joined.start(part.run());
      weights = part.run().weightIds();
    } else if (part.run().weightIds() != weights) {
      throw InputError(concat(name, ": the names of the weights differ from those of the earlier events"));
    }
    part.copyEvents(joined);
  }
  joined.close();
}

}  // namespace bt::lhe
