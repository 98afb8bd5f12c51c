#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "Core/Compute/Queue.h"
#include "Core/Compute/Random.h"
#include "Core/Data/EventInfo.h"
#include "Core/Data/Particles.h"
#include "Core/Qcd/RunningCoupling.h"

namespace bt {

class Pdf;

/// What orders the gluons that quarks emit. Gluons always split in order of pT.
enum class Evolution {
  pt,      ///< 2 pi.pj z (1 - z), less the mass terms
  softPt,  ///< the same without the factor z, as only the gluon can be soft
};

/// The scale of the coupling in g -> q qbar.
enum class PairScale { pt, mass };

/// Energies in GeV. The defaults are the default tune.
struct ShowerConfig {
  CouplingConfig coupling{.alphaS = 0.123, .largest = 0.869};
  bool cmw = true;
  double scaleFactor = 1;  ///< the renormalisation scale over pT
  double startFactor = 1;  ///< on EventInfo::scale, where that is given
  double cutoff = 1.04;    ///< the lowest pT
  Evolution evolution = Evolution::softPt;
  PairScale pairScale = PairScale::pt;
  bool pairDamping = true;            ///< a further (1 - y)^2, as in the exact decay of a scalar to g q qbar
  int pairFlavours = 5;               ///< how many flavours gluons split into
  double charmMass = qcd::charmMass;  ///< of the quarks that gluons make; others keep the mass that they have
  double bottomMass = qcd::bottomMass;
  int maxEmissions = std::numeric_limits<int>::max();
  std::vector<double> variations{};  ///< further factors on the renormalisation scale, each for a weight
  double variationCutoff = 0;        ///< the scale below which they leave the coupling as it is
  std::shared_ptr<const Pdf> pdf{};  ///< the proton's; events with incoming partons need it
  /// The codes that a final particle may have, beside those of the Standard Model's fields; if empty, any.
  std::vector<int> species{};
};

/// Throws InputError for a parameter out of its range.
void check(const ShowerConfig& config);

struct ShoweredEvents {
  Particles particles;
  std::optional<EventInfo> info;  ///< only with variations
  std::int64_t emissions = 0;
  std::int64_t partonBeams =
      0;  ///< events whose beams are partons themselves; lines from those do not radiate
};

/// The Catani-Seymour shower of incoming and final partons; see docs/generator.md.
class DipoleShower {
public:
  /// Throws what `check` does.
  explicit DipoleShower(const ShowerConfig& config);
  ~DipoleShower();

  /// The events, with their coloured particles showered. Without `info` every event has weight 1 and radiates
  /// in all of its phase space. `key` comes from moduleKey. Throws InputError for an event that is broken.
  ShoweredEvents shower(Queue& queue, const Particles& events, const EventInfo* info, const RandomKey<>& key,
                        std::span<const std::uint64_t> numbers) const;

private:
  struct Model;
  std::unique_ptr<const Model> model_;
};

}  // namespace bt
