#include "Core/Analysis/StatedCrossSection.h"

#include <bit>
#include <limits>

namespace bt {
namespace {

template <class T>
T nextBits(SumsReader& words) {
  using Limits = std::numeric_limits<std::int64_t>;
  return std::bit_cast<T>(words.next(Limits::min(), Limits::max()));
}

}  // namespace

std::optional<StatedCrossSection> crossSectionOf(Queue& queue, const EventInfo* info, std::uint64_t event) {
  if (info == nullptr || info->crossSection.empty() || info->crossSectionError.empty()) {
    return std::nullopt;
  }
  const auto last = [&](const Column<double>& column) {
    return queue.read(column.on(queue), column.size() - 1);
  };
  return StatedCrossSection{event, last(info->crossSection), last(info->crossSectionError)};
}

void keepLatest(std::optional<StatedCrossSection>& kept, const std::optional<StatedCrossSection>& other) {
  if (other && (!kept || other->event > kept->event)) {
    kept = other;
  }
}

void saveCrossSection(const std::optional<StatedCrossSection>& crossSection, SumsWriter& words) {
  words.put(crossSection ? 1 : 0);
  if (crossSection) {
    words.put(std::bit_cast<std::int64_t>(crossSection->event));
    words.put(std::bit_cast<std::int64_t>(crossSection->value));
    words.put(std::bit_cast<std::int64_t>(crossSection->error));
  }
}

std::optional<StatedCrossSection> loadCrossSection(SumsReader& words) {
  if (words.next(0, 1) == 0) {
    return std::nullopt;
  }
  return StatedCrossSection{nextBits<std::uint64_t>(words), nextBits<double>(words), nextBits<double>(words)};
}

}  // namespace bt
