#pragma once

#include "Core/Data/Product.h"

namespace bt {

/// What a generator says of each event as a whole: one row for each event.
struct EventInfo final : Product {
  static constexpr const char* typeName = "EventInfo";
  static constexpr int version = 1;

  Column<double> weight;  ///< may be negative
  /// Of the whole sample. That of a selection is this times the selection's share of the weights.
  Column<double> crossSection, crossSectionError;
  /// The transverse momentum at which a shower starts; 0 if unknown, and negative if none may follow.
  Column<double> scale;

  /// Each row's further weights, each of which stands in for `weight`.
  Column<int> variationOffsets{0};
  Column<double> variation;
  /// One for each further weight, the same in all events.
  std::vector<std::string> variationNames;

protected:
  void describe(Layout& layout) override;
};

}  // namespace bt
