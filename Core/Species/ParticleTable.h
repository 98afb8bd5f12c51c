#pragma once

#include <limits>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "Core/Base/Error.h"

namespace bt {

/// One way to decay.
///
/// In a partonic mode the coloured products, taken in order, form colour singlets: each runs from a quark or
/// diquark over any gluons to the next quark or diquark, and gluons alone form a loop. If the parent has open
/// charm or bottom and the last product is a parton, that is its spectator.
struct DecayMode {
  static constexpr int maxProducts = 24;

  double fraction = 0;
  std::vector<int> products;  ///< PDG codes; a single one has the parent's mass, as for K0 -> K0S
};

struct Species {
  int pdgId = 0;
  std::string name;
  int antiparticle = 0;  ///< its code, which is pdgId if the particle is its own
  double mass = 0;
  double width = 0;  ///< of the Breit-Wigner line; 0 for a fixed mass
  /// Where that line is cut off. The lowest mass has an open mode. Both are `mass` if that is fixed.
  double minMass = 0, maxMass = 0;
  double cTau = std::numeric_limits<double>::infinity();  ///< mm
  int threeCharge = 0;
  int spinStates = 1;  ///< 2J + 1
  /// A neutral meson's mass difference over its width, and width difference over twice its width.
  double mixingX = 0, mixingY = 0;
  std::vector<DecayMode> modes;  ///< their fractions add up to 1; none if it is stable
};

/// What is wrong with a table, and where.
class TableError : public InputError {
public:
  TableError(const std::string& message, int species, int mode)
      : InputError{message}, species_{species}, mode_{mode} {}

  /// The place in the list of species.
  int species() const { return species_; }
  /// The place among its modes, or -1.
  int mode() const { return mode_; }

private:
  int species_, mode_;
};

/// Raises the start of each line at which no mode is open to just above the lowest threshold.
void raiseLowestMasses(std::vector<Species>& species);

/// Every species, with each antiparticle as an entry of its own.
class ParticleTable {
public:
  /// Throws TableError for a table that does not hold together.
  explicit ParticleTable(std::vector<Species> species);

  std::span<const Species> all() const { return species_; }
  /// The place in all(), or -1.
  int indexOf(int pdgId) const;
  /// Throws InputError if there is none.
  const Species& at(int pdgId) const;

private:
  std::vector<Species> species_;
  std::unordered_map<int, int> indices_;
};

}  // namespace bt
