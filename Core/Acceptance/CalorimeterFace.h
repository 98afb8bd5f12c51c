#pragma once

namespace bt {

/// The inner surface of a calorimeter: a cylinder about the z axis, centred on the origin. In mm.
struct CalorimeterFace {
  double radius = 1290;
  double halfLength = 3000;
  double openingRadius = 1e9;  ///< of the hole in each end; from `radius` on there are no endcaps
  double looperTurns = 5;      ///< after so many an electron is given up
};

}  // namespace bt
