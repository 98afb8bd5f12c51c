#include "Bridge/HepMC3/EventWriter.h"

#include <algorithm>
#include <cctype>

#include "Bridge/HepMC3/detail/Format.h"
#include "Core/Base/Error.h"

namespace bt::hepmc3 {
namespace {

/// The library reads lines of up to 256 KiB.
constexpr std::size_t longestJob = 200'000;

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

std::size_t headerLength(std::string_view text) {
  const std::size_t last = std::min(text.find("\nE "), text.find(concat("\n", detail::endLine)));
  return last == std::string_view::npos ? last : last + 1;
}

stream::Frame frame() {
  return {"HepMC3", headerLength, concat(detail::endLine, "\n\n")};
}

}  // namespace

EventWriter::EventWriter(const std::string& path, FileOptions options, std::function<bool()> cancelled)
    : options_{std::move(options)}, file_{path, stream::Descriptor::Mode::write, std::move(cancelled)} {}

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
  file_.write(encodeBlock(header, options_));
}

void EventWriter::append(std::string_view block, const std::vector<std::string>& variationNames) {
  if (!block.empty()) {
    start(weightsLineOf(variationNames));
    file_.write(block);
  }
}

void EventWriter::appendFile(const std::string& path) {
  stream::FramedFile part{path, frame(), options_};
  const std::string& header = part.header();
  const std::size_t weights = header.find("\nW ");
  if (weights == std::string::npos) {
    throw InputError(concat(path, ": this is no HepMC3 file of ours, since it names no weights"));
  }
  if (part.hasEvents()) {  // a file without events does not know the weights
    start(header.substr(weights + 1, header.find('\n', weights + 1) - weights - 1));
    part.copyEvents(file_);
  }
}

void EventWriter::close() {
  if (weightsLine_.empty()) {
    start(weightsLineOf({}));
  }
  file_.write(frame().encodedFooter(options_));
  file_.close();
}

}  // namespace bt::hepmc3
