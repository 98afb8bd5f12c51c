#pragma once

#include <cstdint>

#include "Core/Acceptance/CalorimeterFace.h"
#include "Core/Compute/Queue.h"
#include "Core/Data/Particles.h"
#include "Core/Field/FieldTable.h"

namespace bt {

struct Arrivals {
  /// The input's rows. Only the arrivals are still final, each with its state on the face; the other final
  /// particles have the status 0.
  Particles particles;
  /// What became of the final electrons, positrons and photons.
  std::int64_t arrived = 0, throughOpenings = 0, loopers = 0, madeOutside = 0;
};

/// Takes electrons, positrons and photons through a tracker's field, but not its material, to the calorimeter
/// around it. Thread-safe.
class CalorimeterEntry {
public:
  /// A map with cells stands in for the polynomial.
  CalorimeterEntry(const CalorimeterFace& face, const SolenoidField& field,
                   const RzGrid<FieldCell>& map = {});

  /// Throws InputError if one of them has a momentum or position that is not finite.
  Arrivals propagate(Queue& queue, const Particles& particles) const;

private:
  CalorimeterFace face_;
  detail::FieldTable field_;
};

}  // namespace bt
