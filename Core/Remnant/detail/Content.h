#pragma once

// The partons that are left of one nucleon: their flavours, colours, and shares of its momentum.

#include "Core/Compute/Lineage.h"
#include "Core/Species/PdgCode.h"

namespace bt::detail {

inline constexpr int protonCode = 2212, neutronCode = 2112;

struct RemnantRules {
  static constexpr int knots = 33;

  double primordialKt, remnantKt;
  double quarkMass[pdg::bottom + 1];  ///< constituent masses, by PDG code
  float valenceShare[2][knots];       ///< of the proton's d and u, at even steps of x^(1/4)

  BT_KERNEL double massOf(int pdgId) const {
    return pdg::isDiquark(pdgId) ? quarkMass[pdg::digit(pdgId, 3)] + quarkMass[pdg::digit(pdgId, 2)]
                                 : quarkMass[pdg::magnitude(pdgId)];
  }

  BT_KERNEL double valenceShareAt(int quark, double x) const {
    const double place = sqrt(sqrt(x)) * (knots - 1);
    const int knot = min(convert<int>(place), knots - 2);
    const double below = valenceShare[quark - 1][knot];
    return fma(place - knot, valenceShare[quark - 1][knot + 1] - below, below);
  }
};

/// The parton that leaves a beam, with its share x of the beam's light-cone momentum.
struct Initiator {
  int beam, pdgId, colour, anticolour;
  double x;
};

struct RemnantContent {
  static constexpr int mostPartons = 3;

  struct Member {
    int pdgId, tag;  ///< the tag is a triplet's colour, or else the anticolour
    double share;    ///< of the remnant's light-cone momentum
  };

  int count;
  Member members[mostPartons];
};

/// The draws of one beam's lineage.
struct RemnantDraw {
  static constexpr std::uint32_t flavours = 0, primordial = 1, firstKick = 2, firstCompanion = 8;
};

/// Swaps u and d, also within a diquark.
BT_KERNEL int isospinMirror(int code) {
  const int size = pdg::magnitude(code);
  const int mirrored = size == pdg::down || size == pdg::up ? pdg::down + pdg::up - size
                       : size == 2203                       ? 1103
                                                            : size;
  return code < 0 ? -mirrored : mirrored;
}

/// What a proton without that valence quark is, by its SU(6) wave function.
BT_KERNEL int diquarkBeside(int quark, double uniform) {
  return quark == pdg::down ? 2203 : uniform < 0.75 ? 2101 : 2103;
}

/// A sea quark with x and its companion are the halves of a gluon with x / z, whose density goes as
/// (1 - x)^4 / x. Returns the companion's share of what the sea quark leaves.
BT_KERNEL double companionShare(double x, const Lineage<>& lineage, const RandomKey<>& key) {
  constexpr std::uint32_t mostTrials = 200;  // each succeeds with a chance of 0.1 at least
  double share = 0;
  for (std::uint32_t trial = 0; trial < mostTrials; ++trial) {
    const Quad<double> random = lineage.uniforms<double>(key, RemnantDraw::firstCompanion + trial);
    const double z = fma(random.a, 1 - x, x);
    share = x * (1 - random.a) / z;
    if (random.b < (square(z) + square(1 - z)) * square(square(1 - share))) {
      break;
    }
  }
  return share;
}

/// `newTag` is a colour tag that the event does not use.
BT_KERNEL RemnantContent protonRemnant(const RemnantRules& rules, const Initiator& parton, int newTag,
                                       const Lineage<>& lineage, const RandomKey<>& key) {
  const auto [forValence, forQuark, forSpin, forShare] = lineage.uniforms<double>(key, RemnantDraw::flavours);
  const bool mayBeValence = parton.pdgId == pdg::down || parton.pdgId == pdg::up;
  if (mayBeValence && forValence < rules.valenceShareAt(parton.pdgId, parton.x)) {
    return {1, {{diquarkBeside(parton.pdgId, forSpin), parton.colour, 1}}};
  }

  // The others come from a gluon, whose colour the diquark closes and whose anticolour the quark.
  const int quark = forQuark < 2.0 / 3 ? pdg::up : pdg::down;
  const bool sea = pdg::isQuark(parton.pdgId);
  const double companion = sea ? companionShare(parton.x, lineage, key) : 0;
  // One of three valence quarks that each go as 1 / sqrt(x).
  const double quarkShare = square(forShare);
  return {sea ? 3 : 2,
          {{diquarkBeside(quark, forSpin), parton.colour != 0 ? parton.colour : newTag,
            (1 - companion) * (1 - quarkShare)},
           {quark, parton.anticolour != 0 ? parton.anticolour : newTag, (1 - companion) * quarkShare},
           {-parton.pdgId, newTag, companion}}};
}

/// Neutrons follow from protons by isospin, and antinucleons by charge conjugation.
BT_KERNEL RemnantContent remnantOf(const RemnantRules& rules, const Initiator& parton, int newTag,
                                   const Lineage<>& lineage, const RandomKey<>& key) {
  const bool conjugate = parton.beam < 0;
  const auto mapped = [&](int code) {
    const int mirrored = pdg::magnitude(parton.beam) == neutronCode ? isospinMirror(code) : code;
    return conjugate ? -mirrored : mirrored;
  };
  const Initiator inProton{protonCode, mapped(parton.pdgId), conjugate ? parton.anticolour : parton.colour,
                           conjugate ? parton.colour : parton.anticolour, parton.x};
  RemnantContent content = protonRemnant(rules, inProton, newTag, lineage, key);
  for (int i = 0; i < content.count; ++i) {
    content.members[i].pdgId = mapped(content.members[i].pdgId);
  }
  return content;
}

}  // namespace bt::detail
