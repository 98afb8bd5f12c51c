#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "Core/Analysis/StatedCrossSection.h"
#include "Core/Analysis/WeightedCounts.h"

namespace bt {

/// What LepAnalysis has summed. Neither the order of the events nor their grouping shows in it.
struct LepSums {
  std::int64_t layout = 0;  ///< a fingerprint of the bins
  WeightedCounts counts;
  std::int64_t events = 0;
  std::int64_t eventsAtOtherEnergy = 0;
  std::int64_t eventsWithoutBeams = 0;
  std::optional<StatedCrossSection> crossSection;

  /// Throws InputError if the bins or the variation weights differ.
  void merge(const LepSums& other);
  /// Equal sums give equal bytes.
  std::string save() const;
  /// Into empty sums. Throws InputError if the bytes do not fit.
  void load(std::string_view bytes);
};

}  // namespace bt
