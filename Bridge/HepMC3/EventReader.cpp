#include "Bridge/HepMC3/EventReader.h"

#include <algorithm>
#include <array>
#include <utility>

#include "Bridge/HepMC3/detail/Format.h"
#include "Bridge/TextStream/EventLines.h"
#include "Core/Base/Error.h"
#include "Core/Base/Text.h"

namespace bt::hepmc3 {
namespace {

/// Room for a generator's banner; an endless stream of something else must end in an error.
constexpr std::size_t mostForeignBytes = std::size_t{16} << 20;
constexpr std::size_t mostEventBytes = std::size_t{256} << 20;
constexpr std::size_t longestWeightLine = std::size_t{4} << 20;

bool hasKey(std::string_view line, char key) {
  return line.starts_with(key) && (line.size() == 1 || line[1] == ' ' || line[1] == '\t');
}

/// The words after a line's key. The library puts an escaped line break between names, which may hold blanks.
std::vector<std::string> wordsOf(std::string_view line) {
  const bool escapedBreaks = line.find("\\|") != std::string_view::npos;
  std::vector<std::string> words(1);
  for (std::size_t at = line.find_first_not_of(" \t", 1); at < line.size(); ++at) {
    const bool escaped = line[at] == '\\' && at + 1 < line.size();
    const char letter = line[escaped ? ++at : at];
    if (escaped ? letter == '|' : !escapedBreaks && (letter == ' ' || letter == '\t')) {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  std::erase(words, "");
  return words;
}

/// The names by which generators mark the main weight.
bool isNominal(const std::string& name) {
  return std::ranges::count(std::array{"default", "nominal", "weight", "0"}, lowerCase(name)) > 0;
}

std::vector<std::string> numbersBelow(std::size_t count) {
  std::vector<std::string> numbers(count);
  for (std::size_t number = 0; number < count; ++number) {
    numbers[number] = std::to_string(number);
  }
  return numbers;
}

}  // namespace

EventReader::EventReader(const std::string& path, std::function<bool()> cancelled)
    : lines_{std::make_unique<stream::EventLines>(path, std::move(cancelled))} {}

EventReader::~EventReader() = default;

EventText EventReader::read(int count, std::size_t bytes) {
  EventText block;
  block.text.reserve(latestBytes_ + latestBytes_ / 8);
  lines_->fill(block, count, bytes, [&] {
    const bool found = findEvent();
    if (found) {
      copyEvent(block);
    }
    return found;
  });
  block.weights = weights_.value_or(WeightNames{});
  latestBytes_ = block.text.size();
  return block;
}

std::optional<std::string_view> EventReader::nextLine() {
  return pending_ ? std::exchange(pending_, std::nullopt) : lines_->next();
}

void EventReader::failTruncated() const {
  lines_->fail(concat("the file is truncated: ", detail::endLine, " is missing (", events_,
                      " whole events come before)"));
}

/// Goes on until an E line is pending. False at the end of the file.
bool EventReader::findEvent() {
  lines_->allow(mostForeignBytes, "the text without an event");
  while (const auto line = nextLine()) {
    if (!inListing_) {
      passTextBetweenListings(*line);
    } else if (hasKey(*line, 'E')) {
      pending_ = line;
      return true;
    } else if (*line == detail::endLine) {
      inListing_ = false;
    } else if (line->starts_with("HepMC::")) {
      failTruncated();
    } else if (hasKey(*line, 'W')) {
      setWeights(weightsOn(*line));
    } else if (!line->empty() && !line->starts_with('#') && !hasKey(*line, 'T') && !hasKey(*line, 'A')) {
      lines_->fail("expected an event, which starts with an E line");
    }
  }
  if (inListing_) {
    failTruncated();
  }
  if (!seenListing_) {
    lines_->fail(lines_->number() == 0
                     ? "the file is empty"
                     : concat("this is no HepMC3 ASCII file: it lacks ", detail::startLine));
  }
  return false;
}

void EventReader::passTextBetweenListings(std::string_view line) {
  if (line == detail::startLine) {
    inListing_ = seenListing_ = true;
  } else if (line.starts_with("HepMC::IO_")) {
    lines_->fail("this is the format of HepMC2; convert the file to HepMC3 ASCII");
  } else if (line == detail::endLine || (hasKey(line, 'E') && line.find_first_of("-0123456789") == 2)) {
    lines_->fail(concat("this is no HepMC3 ASCII file: ", detail::startLine, " should have come by here"));
  }
}

void EventReader::copyEvent(EventText& to) {
  const std::size_t begin = to.text.size();
  const std::int64_t firstLine = lines_->number();
  lines_->allow(mostEventBytes, "this event");
  bool pastWeights = false;
  auto line = nextLine();
  do {
    if (hasKey(*line, 'W') && !weights_) {
      setWeights(numbersBelow(weightsOn(*line).size()));
    }
    pastWeights = pastWeights || hasKey(*line, 'W') || hasKey(*line, 'P');
    to.text.append(*line).push_back('\n');
    line = lines_->next();
    // A T line, or a second W line, describes the run.
  } while (line && !hasKey(*line, 'E') && !line->starts_with("HepMC::") && !hasKey(*line, 'T') &&
           !(pastWeights && hasKey(*line, 'W')));
  if (!line || (line->starts_with("HepMC::") && *line != detail::endLine)) {
    failTruncated();
  }
  if (!weights_) {
    weights_.emplace();
  }
  pending_ = line;
  to.events.push_back({begin, to.text.size(), firstLine});
  ++events_;
}

std::vector<std::string> EventReader::weightsOn(std::string_view line) const {
  std::vector<std::string> words = wordsOf(line.substr(0, longestWeightLine));
  if (line.size() > longestWeightLine || words.size() > detail::mostWeights) {
    lines_->fail("this line has more than the limit of ", detail::mostWeights, " weights or ",
                 longestWeightLine >> 20, " MiB");
  }
  return words;
}

void EventReader::setWeights(const std::vector<std::string>& names) {
  if (names.empty()) {
    return;
  }
  const auto nominal = std::ranges::find_if(names, isNominal);
  WeightNames weights{nominal == names.end() ? 0 : static_cast<int>(nominal - names.begin()), names};
  weights.variations.erase(weights.variations.begin() + weights.nominal);
  if (events_ > 0 && weights_ != weights) {
    lines_->fail("these names of weights differ from those of the earlier events");
  }
  weights_ = std::move(weights);
}

}  // namespace bt::hepmc3
