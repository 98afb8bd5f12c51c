#pragma once

#include <cstdint>
#include <optional>

#include "Core/Analysis/SavedSums.h"
#include "Core/Compute/Queue.h"
#include "Core/Data/EventInfo.h"

namespace bt {

/// That which an event carries. A generator refines it as it goes, so the latest event's counts.
struct StatedCrossSection {
  std::uint64_t event = 0;
  double value = 0, error = 0;
};

/// That of a batch's last event, which has that number; nothing without `info`.
std::optional<StatedCrossSection> crossSectionOf(Queue& queue, const EventInfo* info, std::uint64_t event);

void keepLatest(std::optional<StatedCrossSection>& kept, const std::optional<StatedCrossSection>& other);

void saveCrossSection(const std::optional<StatedCrossSection>& crossSection, SumsWriter& words);
std::optional<StatedCrossSection> loadCrossSection(SumsReader& words);

}  // namespace bt
