#pragma once

#include "Core/Compute/Kernel.h"

namespace bt {

/// The partons of a table of densities, by row: PDG codes -5 to 5, with the gluon in the place of 0.
constexpr int partonRows = 11;
BT_KERNEL constexpr int partonRow(int pdgId) {
  return pdgId == 21 ? 5 : pdgId + 5;
}
constexpr bool hasPartonRow(int pdgId) {
  return pdgId == 21 || (pdgId >= -5 && pdgId <= 5);
}

}  // namespace bt
