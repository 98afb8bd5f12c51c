#pragma once

// Internal: the transport as the guest of a program that keeps the event.

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "Core/Compute/Queue.h"
#include "Core/Geometry/Geometry.h"
#include "Core/Transport/Handover.h"
#include "Core/Transport/TransportConfig.h"

namespace bt::transport {

class Tables;

/// Per mm, for a particle of that kinetic energy in one of the description's materials.
using NuclearRate = std::function<double(int pdgId, int material, double energy)>;

/// Energies are in GeV, and count a positron with twice its mass added.
struct HandoverSums {
  double handed = 0, deposited = 0, returned = 0, leftWorld = 0;
  double abandoned = 0;  ///< the part of `deposited` that loopers and stuck tracks left
  std::int64_t tracks = 0, loopers = 0, stuck = 0, hitFlushes = 0;

  void add(const HandoverSums& other);
};

/// Both lists are sorted by lineage.
struct Histories {
  std::vector<ReportedStep> steps;
  std::vector<ReturnedTrack> returns;
  HandoverSums sums;
};

class HandoverTransport {
public:
  /// The geometry must outlive it. `nuclear` may be empty, and is called only here.
  HandoverTransport(const geo::Geometry& geometry, const MagneticField& field, const TransportConfig& config,
                    const NuclearRate& nuclear);
  ~HandoverTransport();

  /// Whether that is an electron, positron or photon within the tables and the chosen regions.
  bool accepts(const HandedTrack& track) const;

  /// The tracks must be acceptable. Steps are fetched from the device before more than `hitLimit` lie there,
  /// or else after each round.
  Histories run(Queue& queue, std::span<const HandedTrack> tracks, int hitLimit) const;

private:
  std::unique_ptr<const Tables> tables_;
};

}  // namespace bt::transport
