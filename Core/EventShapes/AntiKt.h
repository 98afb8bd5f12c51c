#pragma once

#include "Core/Data/Jets.h"
#include "Core/EventShapes/EventTiles.h"

namespace bt {

struct AntiKtConfig {
  double radius = 0.4;
  double minPt = 30;
  double maxRapidity = 4.4;
};

/// Inclusive jets in rapidity and azimuth, whose four-momenta are those of their particles added up.
Jets findAntiKtJets(Queue& queue, const EventTiles& tiles, const AntiKtConfig& config);

}  // namespace bt
