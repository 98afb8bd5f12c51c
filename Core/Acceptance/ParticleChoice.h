#pragma once

#include <optional>
#include <vector>

#include "Core/Compute/Queue.h"
#include "Core/Data/Particles.h"

namespace bt {

struct ParticleCuts {
  std::vector<int> pdgIds{};  ///< with their signs; empty for any
  bool decayed = false;       ///< whether decayed particles count beside final ones
  double minPt = 0;
  std::optional<double> maxEta{};
};

/// Counts the particles that pass cuts. Thread-safe.
class ParticleChoice {
public:
  explicit ParticleChoice(const ParticleCuts& cuts) : cuts_{cuts}, pdgIds_{cuts.pdgIds} {}

  /// One number for each event.
  Column<int> count(Queue& queue, const Particles& particles) const;

private:
  ParticleCuts cuts_;
  Column<int> pdgIds_;
};

}  // namespace bt
