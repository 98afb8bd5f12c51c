#pragma once

// The flavours of a cluster's two ends. The triplet end is a quark or an anti-diquark, the other an antiquark
// or a diquark. A diquark's spin is kept only for ud, where it sets the isospin.

#include "Core/Hadronisation/ClusterConfig.h"
#include "Core/Species/PdgCode.h"

namespace bt::detail {

/// Flavours 0 to 4 are d, u, s, c and b, 5 to 10 are dd, ud, uu, sd, su and ss, and 11 is ud with isospin 0.
inline constexpr int quarkFlavours = 5;
inline constexpr int endFlavours = 12;
inline constexpr int strangeFlavour = 2, charmFlavour = 3, bottomFlavour = 4;
inline constexpr int isovectorUd = 6, isoscalarUd = 11;
inline constexpr int gluonFlavour = endFlavours;
inline constexpr int noFlavour = -1;

/// noFlavour for what the model cannot hadronise.
BT_KERNEL constexpr int flavourOf(int pdgId) {
  const int size = pdg::magnitude(pdgId);
  if (pdgId == pdg::gluon) {
    return gluonFlavour;
  }
  if (size <= pdg::bottom) {
    return size - 1;
  }
  if (size == 2101) {
    return isoscalarUd;
  }
  const int heavier = pdg::digit(size, 3);
  const int lighter = pdg::digit(size, 2);
  const bool known = pdg::isDiquark(size) && heavier <= pdg::strange && lighter <= heavier;
  return known ? quarkFlavours + heavier * (heavier - 1) / 2 + lighter - 1 : noFlavour;
}

/// The flavours of a diquark's quarks.
struct QuarkPair {
  int heavier, lighter;
};

constexpr QuarkPair quarksOf(int diquark) {
  const int place = (diquark == isoscalarUd ? isovectorUd : diquark) - quarkFlavours;
  const int heavier = place < 1 ? 0 : place < 3 ? 1 : 2;
  return {heavier, place - heavier * (heavier + 1) / 2};
}

constexpr bool isDiquarkFlavour(int flavour) {
  return flavour >= quarkFlavours && flavour < endFlavours;
}

/// The place of a cluster's two flavours in tables.
template <class Int>
BT_KERNEL Int endsOf(Int triplet, Int antitriplet) {
  return triplet * endFlavours + antitriplet;
}

double constituentMass(const ClusterConfig& config, int flavour);

const ClusterConfig::Family& familyOf(const ClusterConfig& config, int triplet, int antitriplet);

/// The mass from which a cluster splits.
double fissionMass(const ClusterConfig& config, int triplet, int antitriplet);

/// The weight of a quark or diquark among those of its kind that come from the vacuum.
double vacuumWeight(const ClusterConfig& config, int flavour, double strangeWeight);

}  // namespace bt::detail
