#include "Bridge/Lhe/EventWriter.h"

#include "Bridge/Lhe/Header.h"
#include "Core/Base/Error.h"

namespace bt::lhe {
namespace {

std::size_t headerLength(std::string_view text) {
  constexpr std::string_view headerEnd = "</init>\n";
  const std::size_t found = text.find(headerEnd);
  return found == std::string_view::npos ? found : found + headerEnd.size();
}

stream::Frame frame() {
  return {"LHE", headerLength, "</LesHouchesEvents>\n"};
}

}  // namespace

EventWriter::EventWriter(const std::string& path, FileOptions options, std::function<bool()> cancelled)
    : options_{std::move(options)}, file_{path, stream::Descriptor::Mode::write, std::move(cancelled)} {}

void EventWriter::start(const Run& run) {
  started_ = true;
  weightIds_ = run.weightIds();
  append(encodeBlock(concat("<LesHouchesEvents version=\"3.0\">\n", formatHeader(run, options_.job),
                            formatInit(run, options_.version)),
                     options_));
}

void EventWriter::append(std::string_view block) {
  file_.write(block);
}

void EventWriter::appendFile(const std::string& path) {
  stream::FramedFile part{path, frame(), options_};
  if (!part.hasEvents()) {
    return;
  }
  const Run run = parseRun(part.header(), path);
  if (!started_) {
    start(run);
  } else if (run.weightIds() != weightIds_) {
    throw InputError(concat(path, ": the names of the weights differ from those of the earlier events"));
  }
  part.copyEvents(file_);
}

void EventWriter::close() {
  if (!started_) {
    start({.processes = {Process{}}});
  }
  append(frame().encodedFooter(options_));
  file_.close();
}

void join(const std::vector<std::string>& parts, const std::string& path, const FileOptions& options) {
  EventWriter joined{path, options};
  for (const std::string& part : parts) {
    joined.appendFile(part);
  }
  joined.close();
}

}  // namespace bt::lhe
