#pragma once

#include "Core/Data/Product.h"

namespace bt {

/// Where each event's energy went: one row for each event. A positron counts with twice its mass added, so
/// that injected = deposited + escaped.
struct EnergySums final : Product {
  static constexpr const char* typeName = "EnergySums";
  static constexpr int version = 1;

  Column<double> injected, deposited, escaped;
  Column<double> abandoned;  ///< the part of `deposited` that loopers and stuck tracks left where they ended
  Column<std::int64_t> tracks, leptonSteps, photonSteps, loopers, stuck;
  Column<int> outside;  ///< primaries that start outside the world; they escape at once

  /// A list for each event, with the deposit in each material.
  Column<int> materialOffsets{0};
  Column<double> materialEnergy;
  std::vector<std::string> materialNames;

  /// The layers that got any energy, by group and number.
  Column<int> layerOffsets{0};
  Column<int> layerGroup, layerNumber;
  Column<double> layerEnergy;
  std::vector<std::string> groupNames;

  /// The deposit in each bin of the two profiles.
  Column<int> profileOffsets{0};
  Column<double> depthEnergy, radiusEnergy;

protected:
  void describe(Layout& layout) override;
};

}  // namespace bt
