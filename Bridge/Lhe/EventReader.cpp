#include "Bridge/Lhe/EventReader.h"

#include "Bridge/Lhe/Header.h"
#include "Bridge/Lhe/detail/EventParser.h"
#include "Bridge/Lhe/detail/Fields.h"
#include "Bridge/TextStream/EventLines.h"
#include "Core/Base/Error.h"

namespace bt::lhe {
namespace {

using detail::findTag;

constexpr std::size_t npos = std::string_view::npos;
/// For the header, an event, and other text in one stretch: an endless stream must end in an error.
constexpr std::size_t mostBytes = std::size_t{64} << 20;
constexpr std::size_t mostBytesBeforeStart = std::size_t{1} << 20;

}  // namespace

EventReader::EventReader(const std::string& path, std::function<bool()> cancelled)
    : lines_{std::make_unique<stream::EventLines>(path, std::move(cancelled))} {}

EventReader::~EventReader() = default;

EventText EventReader::read(int count, std::size_t bytes) {
  EventText block;
  lines_->fill(block, count, bytes, [&] {
    if (stage_ == Stage::header) {
      readHeader();
    }
    const bool found = findEvent();
    if (found) {
      copyEvent(block);
    }
    return found;
  });
  block.sample = sample_;
  return block;
}

/// For the end of a message.
std::string EventReader::place() const {
  if (stage_ == Stage::header) {
    return ", before the first event";
  }
  return concat(stage_ == Stage::inEvent ? ", in event " : ", before event ", events_, " (", events_,
                " whole events come before)");
}

void EventReader::failTruncated() const {
  lines_->fail(concat("the file is truncated: ",
                      stage_ == Stage::header    ? "</init>"
                      : stage_ == Stage::inEvent ? "</event>"
                                                 : "</LesHouchesEvents>",
                      " is missing", place()));
}

bool EventReader::nextLine() {
  try {
    const auto line = lines_->next();
    rest_ = line ? comments_.filter(*line) : "";
    return line.has_value();
  } catch (const InputError& error) {
    throw InputError(error.what() + place());
  }
}

void EventReader::copyUpTo(std::string_view closingTag, std::string& to) {
  while (true) {
    const std::size_t end = findTag(rest_, closingTag);
    const std::string_view inside = rest_.substr(0, end);
    if (stage_ == Stage::inEvent &&
        (findTag(inside, "event") != npos || findTag(inside, "/LesHouchesEvents") != npos)) {
      failTruncated();
    }
    to += inside;
    if (end != npos) {
      rest_.remove_prefix(end + 1 + closingTag.size());
      return;
    }
    to += '\n';
    if (!nextLine()) {
      failTruncated();
    }
  }
}

void EventReader::readHeader() {
  lines_->allow(mostBytes, "the header");
  std::string text;
  while (findTag(rest_, "LesHouchesEvents") == npos) {
    if (lines_->number() > 0) {
      text.append(rest_).push_back('\n');
    }
    if (text.starts_with("\x89HDF")) {
      lines_->fail("this is an HDF5 file; Lheh5Source reads LHEH5");
    }
    if (text.size() > mostBytesBeforeStart || !nextLine()) {
      lines_->fail(lines_->number() == 0
                       ? "the file is empty"
                       : "this is no LHE file in UTF-8: <LesHouchesEvents> should have come by here");
    }
  }
  copyUpTo("/init", text);
  sample_ = std::make_shared<Sample>(parseRun(text, lines_->path()), 1);
  stage_ = Stage::betweenEvents;
}

/// Goes on until the rest of the line starts with an event's tag. False at the end of the file.
bool EventReader::findEvent() {
  lines_->allow(mostBytes, "the text without an event");
  while (stage_ == Stage::betweenEvents) {
    const std::size_t tag = rest_.find('<');
    if (!rest_.starts_with('#') && detail::Fields{rest_.substr(0, tag)}.countNumbers() >= 6) {
      lines_->fail("these numbers lie outside of any <event>" + place());
    }
    if (tag == npos) {
      if (!nextLine()) {
        failTruncated();
      }
      continue;
    }
    rest_.remove_prefix(tag);
    const std::string_view name = rest_.substr(1, rest_.find_first_of("<> \t", 1) - 1);
    if (name == "event") {
      return true;
    }
    if (name == "/event" || name == "LesHouchesEvents") {
      lines_->fail(concat("expected <event> or </LesHouchesEvents>, not <", name, ">", place()));
    }
    rest_.remove_prefix(1 + name.size());
    if (name == "eventgroup" || name == "/eventgroup") {
      eventsInGroup_ = name == "eventgroup" ? 0 : -1;
    } else if (name == "/LesHouchesEvents") {
      passTrailer();
    }
  }
  return false;
}

void EventReader::copyEvent(EventText& to) {
  stage_ = Stage::inEvent;
  lines_->allow(mostBytes, "this event");
  const std::size_t begin = to.text.size();
  const std::int64_t line = lines_->number();
  to.text += '<';
  rest_.remove_prefix(1);
  copyUpTo("/event", to.text);
  to.events.push_back({begin, to.text.size(), line, eventsInGroup_ > 0});
  eventsInGroup_ += eventsInGroup_ >= 0 ? 1 : 0;
  ++events_;
  stage_ = Stage::betweenEvents;
  if (!knowsWeights_) {
    learnFrom(to);
  }
}

/// The first sound event says which weights the file has, since headers often promise others.
void EventReader::learnFrom(const EventText& text) {
  detail::EventParser parser;
  try {
    parser.parse(text, text.events.back());
  } catch (const InputError&) {
    return;  // parseEvents reports it, and the job may skip it
  }
  Run run = sample_->run;
  run.selectWeights(parser.weightIds(run.weights));
  sample_ = std::make_shared<Sample>(std::move(run), parser.weight());
  knowsWeights_ = true;
}

/// Generators leave notes there. Reading them also checks a gzip file's sum.
void EventReader::passTrailer() {
  do {
    if (findTag(rest_, "LesHouchesEvents") != npos || findTag(rest_, "event") != npos) {
      lines_->fail("more events follow </LesHouchesEvents>; files that were joined must be read one by one");
    }
  } while (nextLine());
  stage_ = Stage::ended;
}

}  // namespace bt::lhe
