#include "Core/Lep/LepSums.h"

#include <bit>
#include <limits>

#include "Core/Base/Error.h"

namespace bt {
namespace {

constexpr std::int64_t savedVersion = 1;

template <class T>
T nextBits(SumsReader& words) {
  using Limits = std::numeric_limits<std::int64_t>;
  return std::bit_cast<T>(words.next(Limits::min(), Limits::max()));
}

}  // namespace

void LepSums::merge(const LepSums& other) {
  if (other.layout != layout) {
    throw InputError("the sums have different bins");
  }
  counts.merge(other.counts);
  events += other.events;
  eventsAtOtherEnergy += other.eventsAtOtherEnergy;
  eventsWithoutBeams += other.eventsWithoutBeams;
  if (other.crossSection && (!crossSection || other.crossSection->event > crossSection->event)) {
    crossSection = other.crossSection;
  }
}

std::string LepSums::save() const {
  SumsWriter words;
  for (const std::int64_t word : {savedVersion, layout, events, eventsAtOtherEnergy, eventsWithoutBeams}) {
    words.put(word);
  }
  words.put(crossSection ? 1 : 0);
  if (crossSection) {
    words.put(std::bit_cast<std::int64_t>(crossSection->event));
    words.put(std::bit_cast<std::int64_t>(crossSection->value));
    words.put(std::bit_cast<std::int64_t>(crossSection->error));
  }
  counts.save(words);
  return words.bytes();
}

void LepSums::load(std::string_view bytes) {
  SumsReader words{bytes};
  words.expect(savedVersion);
  words.expect(layout);
  for (std::int64_t* count : {&events, &eventsAtOtherEnergy, &eventsWithoutBeams}) {
    *count = words.nextCount();
  }
  if (words.next(0, 1) == 1) {
    crossSection = {nextBits<std::uint64_t>(words), nextBits<double>(words), nextBits<double>(words)};
  }
  counts.load(words);
  words.expectEnd();
}

}  // namespace bt
