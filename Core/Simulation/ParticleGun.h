#pragma once

#include <cstdint>
#include <span>

#include "Core/Base/Units.h"
#include "Core/Compute/Queue.h"
#include "Core/Compute/Random.h"
#include "Core/Data/Particles.h"

namespace bt {

/// Every quantity is uniform in its range, unless it says otherwise. GeV, mm and radians.
struct GunConfig {
  int multiplicity = 100;  ///< particles in each event
  double ptMin = 0.5;
  double ptMax = 10;
  bool logPt = false;  ///< uniform in log pT
  double etaMin = -1;
  double etaMax = 1;
  double etaGapMin = 0;  ///< no particle has |eta| between these two
  double etaGapMax = 0;
  double phiMin = -pi<double>;
  double phiMax = pi<double>;
  int charge = 0;   ///< 1 or -1; 0 for either at random
  int pdgId = 211;  ///< of the positive particle
  double mass = constants::pionMass;
  double vertexSigmaXY = 1;  ///< each particle has its own Gaussian vertex around the origin
  double vertexSigmaZ = 10;
};

/// Throws InputError for settings that leave nothing to draw from.
void check(const GunConfig& config);

/// The particles of the events with those numbers. `key` comes from moduleKey.
Particles shootParticles(Queue& queue, const GunConfig& config, const RandomKey<>& key,
                         std::span<const std::uint64_t> events);

}  // namespace bt
