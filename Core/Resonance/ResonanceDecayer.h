#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "Core/Compute/Queue.h"
#include "Core/Compute/Random.h"
#include "Core/Data/EventInfo.h"
#include "Core/Data/Particles.h"
#include "Core/Process/StandardModel.h"
#include "Core/Species/ParticleTable.h"

namespace bt {

struct ResonanceConfig {
  /// The modes that each boson may take, among wModeNames() or zModeNames(); all if there are none.
  std::vector<std::string> wPlus, wMinus, z;
  double charmMass = 1.5, bottomMass = 4.8;  ///< of the products, in GeV
};

std::vector<std::string> wModeNames();
std::vector<std::string> zModeNames();

struct ResonanceEvents {
  Particles particles;
  std::int64_t tops = 0, bosons = 0;  ///< that decayed; the bosons include those from tops
  std::int64_t masslessLeptons = 0;   ///< that had no room for their mass
  std::int64_t higgsBosons = 0;       ///< that are final, and stay so
};

/// Decays final top quarks, W and Z bosons, and gives massless charged leptons their masses; see
/// docs/proton-collisions.md.
class ResonanceDecayer {
public:
  /// The model gives the line of a top's W, and the table the leptons' masses. Throws InputError for an
  /// unknown mode.
  ResonanceDecayer(const ResonanceConfig& config, const StandardModel& model, const ParticleTable& table);
  ~ResonanceDecayer();

  /// Throws InputError for a particle that is too light for all of its modes.
  ResonanceEvents decay(Queue& queue, const Particles& events, const RandomKey<>& key,
                        std::span<const std::uint64_t> numbers) const;

  /// Whether some mode is switched off.
  bool forcesModes() const;

  /// `info` with its weights and cross section times the branching ratio to the modes that are on, for each
  /// of the undecayed `events`.
  EventInfo weigh(Queue& queue, const Particles& events, const EventInfo& info) const;

private:
  struct Model;
  std::unique_ptr<const Model> model_;
};

}  // namespace bt
