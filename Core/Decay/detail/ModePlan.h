#pragma once

// What follows from a mode's parent and products alone.

#include <vector>

#include "Core/Decay/detail/DecayTables.h"
#include "Core/Hadronisation/Hadroniser.h"

namespace bt::detail::cascade {

struct PlannedProduct {
  int pdgId = 0;
  int slot = 0;  ///< partons and the other products are counted apart
  LineRecord<double> line{};
  bool aligned = false;
  int colour = 0, anticolour = 0;
};

struct ModePlan {
  double fraction = 0;
  std::vector<PlannedProduct> products;
  int element = Element::flat;
  bool partonic = false;
  bool hasSpectator = false;  ///< which is the last product
  double threshold = 0;       ///< the least mass of a parent that can decay so

  /// The products that share the phase space.
  std::span<PlannedProduct> bodies() {
    return std::span{products}.first(products.size() - (hasSpectator ? 1 : 0));
  }
};

/// Whether a hadron has a quark of that flavour without its antiquark, or the reverse.
bool hasOpenFlavour(int pdgId, int flavour);

/// Gives the partons their colours and masses, and finds the spectator.
void planPartons(ModePlan& plan, const Species& parent, const ParticleTable& table,
                 const Hadroniser& hadroniser);

/// Infers the matrix element, and moves the products that it singles out to the front.
void chooseElement(ModePlan& plan, const Species& parent, const ParticleTable& table);

}  // namespace bt::detail::cascade
