#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "Core/Compute/Queue.h"
#include "Core/Compute/Random.h"
#include "Core/Data/EventInfo.h"
#include "Core/Data/Particles.h"
#include "Core/Qcd/Constants.h"

namespace bt {

enum class Order {
  lo,
  nlo,       ///< MC@NLO events for DipoleShower, with weights of 1 and -1
  fixedNlo,  ///< weighted, in fours: Born and virtual, real, and two counter-events. Not for a shower
};

/// Energies in GeV.
struct AnnihilationConfig {
  double sqrtS = 91.2;
  Order order = Order::nlo;
  std::vector<int> flavours{1, 2, 3, 4, 5};  ///< those that are closed at this energy are left out
  double alphaS = 0.118;                     ///< at the Z mass
  double scaleFactor = 1;                    ///< the renormalisation scale over sqrt(s)
  double charmMass = qcd::charmMass;
  double bottomMass = qcd::bottomMass;
  double alphaEm = 1 / 128.9;
  double sin2ThetaW = 0.2315;
  double zMass = qcd::zMass;
  double zWidth = 2.4955;
};

/// Throws InputError if no flavour is open, or a parameter is out of its range.
void check(const AnnihilationConfig& config);

struct HardEvents {
  Particles particles;
  EventInfo info;
  std::int64_t realEmissions = 0;  ///< events with three partons
  std::int64_t negativeWeights = 0;
  std::int64_t overweights = 0;  ///< unweighted events above the set-up's maximum; they keep their weight
};

/// e+ e- -> gamma*/Z -> q qbar; see docs/generator.md.
class Annihilation {
public:
  /// Throws what `check` does.
  explicit Annihilation(const AnnihilationConfig& config);
  ~Annihilation();

  /// The events with those numbers. `key` comes from moduleKey.
  HardEvents generate(Queue& queue, const RandomKey<>& key, std::span<const std::uint64_t> numbers) const;

  /// In pb. The error is that of the numerical integration.
  double crossSection() const;
  double crossSectionError() const;
  double bornCrossSection() const;
  /// At the renormalisation scale.
  double alphaS() const;

private:
  struct Model;
  std::unique_ptr<const Model> model_;
};

}  // namespace bt
