#pragma once

// In GeV and mm. docs/full-chain.md explains them.

#include "Core/Base/Units.h"

namespace bt {

struct V0Config {
  double positiveMass = constants::pionMass, negativeMass = constants::pionMass;
  double minMass = 0.4, maxMass = 0.6;
  double minImpactSignificance = 2;
  double maxChi2 = 10;
  double minFlightSignificance = 10;
  double maxPointingAngle = 0.06;
};

struct ClusteringConfig {
  double towerEta = 0.0174;
  int phiTowers = 360;
  double seedEnergy = 0.05;
  int reach = 2;
  double falloff = 0.4;
  double logWeight = 4.2;
  double energyScale = 1;
};

}  // namespace bt
