#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace bt::amplitude {

/// With one more, the colour matrix alone would take 200 MB.
inline constexpr int mostPartons = 8;

/// The chirality of a line, or a half of a Dirac spinor, as an index.
inline constexpr int leftHanded = 0;
inline constexpr int rightHanded = 1;

struct Leg {
  int position = 0;  ///< in the subprocess
  int pdgId = 0;

  bool isIncoming() const { return position < 2; }
  int flavour() const { return pdgId < 0 ? -pdgId : pdgId; }
  bool isGluon() const { return pdgId == 21; }
  bool isTop() const { return flavour() == 6; }
  /// An outgoing fermion or an incoming antifermion: the barred spinor, with which a line is written first.
  bool opensLine() const { return !isGluon() && (pdgId > 0) != isIncoming(); }
  /// The half of this leg's spinor that takes part in a line of that chirality.
  int halfFor(int chirality) const { return opensLine() ? 1 - chirality : chirality; }
  /// The physical helicity of the state in which that half is the large one.
  int helicityOf(int half) const { return (half == rightHanded) == isIncoming() ? 1 : -1; }
};

/// One way to join the quarks into lines.
struct Pairing {
  /// For each parton the other end of its line; a gluon has itself.
  std::array<std::uint8_t, mostPartons> partner{};
  int sign = 1;  ///< from Fermi statistics
};

struct LeptonPair {
  Leg opening, closing;

  bool isCharged() const { return opening.flavour() != closing.flavour(); }
};

/// The legs of a subprocess, sorted by their part in the amplitude.
struct Legs {
  /// Throws InputError if there is no amplitude, or if it is not supported.
  explicit Legs(std::span<const int> pdgIds);

  int partonCount() const { return static_cast<int>(partons.size()); }
  int quarkLines() const { return (partonCount() - gluons) / 2; }
  int strongOrder() const { return partonCount() - 2; }
  bool hasTops() const;

  int count = 0;
  std::vector<Leg> partons;  ///< the gluons first
  int gluons = 0;
  std::optional<LeptonPair> leptons;
  std::vector<Pairing> pairings;
  /// The average over the initial state times the symmetry factor of the final state.
  double averaging = 1;
};

}  // namespace bt::amplitude
