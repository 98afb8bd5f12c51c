#pragma once

#include <vector>

#include "Core/Tracking/Detector.h"

namespace bt {

/// Three or four layers, from the inside out. A strip layer stands for itself and its stereo side.
using LayerCombination = std::vector<int>;

/// Which tracks a seed finder looks for, and where. Lengths in mm, momenta in GeV.
struct SeedingConfig {
  /// If empty, they follow from the next three settings and the geometry.
  std::vector<LayerCombination> combinations{};
  std::vector<int> layers{};  ///< empty for the pixel layers, or all if the detector names none
  std::vector<int> sizes{4};  ///< layers in a seed: 3, 4 or both
  int spareLayers = 0;        ///< a seed's layers are among the first size + spareLayers that a track crosses

  float minPt = 0.5F;
  float maxEta = 4;
  float maxD0 = 1;    ///< from the beam line
  float maxZ0 = 200;  ///< from the middle of the beam spot

  float maxChi2 = 16;       ///< of each hit after the second, with two degrees of freedom
  float materialScale = 1;  ///< allows for material between the layers
  float maxHitError = 5;    ///< longer strips are used only where a stereo strip crosses them

  int maxWindowHits = 2048;  ///< the most hits that are tried as partners of one hit, or to extend one pair
  int seedsPerHit = 4;       ///< the most seeds that end in one hit
  int maxSharedHits = 1;     ///< with better seeds; two crossed strips count as one hit

  int algorithm = 0;  ///< given to the seeds; also the bit of Hits::mask that bars a hit
};

/// The given combinations, or else those that straight tracks from the region cross, in sorted order.
/// Throws InputError, naming the setting and the cause, if the settings do not fit the detector.
std::vector<LayerCombination> layerCombinations(const Detector& detector, const SeedingConfig& config);

/// The next layer if it is the stereo side of this one, else -1.
int stereoSideOf(const Detector& detector, int layer);

}  // namespace bt
