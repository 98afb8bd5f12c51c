#pragma once

// The settings of the transport, in mm, radians and tesla. docs/transport.md explains them.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "Core/Field/Field.h"

namespace bt {

/// The sum of a uniform field and one that varies in r and z.
struct MagneticField {
  std::array<double, 3> uniform{};
  SolenoidField solenoid{};
  RzGrid<FieldCell> map{};  ///< if given, stands in for `solenoid`
};

/// Production cuts as ranges. Those left open come from the geometry, and then from TransportConfig::cut.
struct RegionCuts {
  std::string region;
  std::optional<double> photon{}, electron{};
};

/// Divides sensitive volumes in their own frame. Bin 0 starts at the frame's origin.
struct CellGrid {
  std::string name;               ///< of a sensitive detector, or of a volume
  std::array<double, 3> pitch{};  ///< along x, y and z; 0 leaves an axis whole
  bool cylindrical = false;       ///< the axes are then r, phi and z
};

/// Deposits along and around each primary's first line of flight. The end bins take the overflow.
struct ProfileConfig {
  int bins = 50;  ///< 0 for none
  double depthOrigin = 0;
  double depthPitch = 10;
  double radiusPitch = 2;
};

struct TransportConfig {
  int slots = 0;  ///< the most tracks of a batch that step at once; 0 for what suits the backend
  double cut = 0.7;
  std::vector<RegionCuts> regionCuts{};
  bool woodcock = true;
  double looperTurns = 100;
  int maxSteps = 1'000'000;   ///< of one track
  bool refuseOutside = true;  ///< whether a primary outside the world is an error

  /// Names of volumes that make hits, besides those with a tag `SensDet`, or `Score` with the value `active`.
  std::vector<std::string> sensitive{};
  std::vector<CellGrid> grids{};
  int layerLevel = 0;  ///< a cell's layer is the copy number so many levels up
  ProfileConfig profile{};
};

}  // namespace bt
