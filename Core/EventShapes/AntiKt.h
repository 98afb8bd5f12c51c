#pragma once

#include "Core/EventShapes/EventTiles.h"
#include "Core/EventShapes/Jets.h"

namespace bt {

struct AntiKtConfig {
  double radius = 0.4;
  double minPt = 30;
  double maxRapidity = 4.4;
};

/// Inclusive jets in rapidity and azimuth, whose four-momenta are those of their particles added up.
Jets findAntiKtJets(Queue& queue, const EventTiles& tiles, const AntiKtConfig& config);

}  // namespace bt
