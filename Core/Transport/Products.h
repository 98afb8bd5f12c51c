#pragma once

// What the transport makes besides hits.

#include "Core/Data/Product.h"

namespace bt {

/// Particles as they leave the world or the chosen regions.
struct Escapes final : Product {
  static constexpr const char* typeName = "Escapes";
  static constexpr int version = 1;

  Column<int> pdgId;
  Column<int> primary;   ///< a row of the event's Particles
  Column<float> energy;  ///< kinetic
  Column<float> directionX, directionY, directionZ;
  Column<double> x, y, z, time;

protected:
  void describe(Layout& layout) override;
};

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
