#include "Core/Lep/LepSums.h"

#include "Core/Base/Error.h"

namespace bt {
namespace {

constexpr std::int64_t savedVersion = 1;

}  // namespace

void LepSums::merge(const LepSums& other) {
  if (other.layout != layout) {
    throw InputError("the sums have different bins");
  }
  counts.merge(other.counts);
  events += other.events;
  eventsAtOtherEnergy += other.eventsAtOtherEnergy;
  eventsWithoutBeams += other.eventsWithoutBeams;
  keepLatest(crossSection, other.crossSection);
}

std::string LepSums::save() const {
  SumsWriter words;
  for (const std::int64_t word : {savedVersion, layout, events, eventsAtOtherEnergy, eventsWithoutBeams}) {
    words.put(word);
  }
  saveCrossSection(crossSection, words);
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
  crossSection = loadCrossSection(words);
  counts.load(words);
  words.expectEnd();
}

}  // namespace bt
