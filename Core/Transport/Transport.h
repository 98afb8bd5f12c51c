#pragma once

#include <memory>
#include <span>

#include "Core/Compute/Queue.h"
#include "Core/Compute/Random.h"
#include "Core/Data/CaloHits.h"
#include "Core/Data/EnergySums.h"
#include "Core/Data/Escapes.h"
#include "Core/Data/Particles.h"
#include "Core/Geometry/Geometry.h"
#include "Core/Transport/TransportConfig.h"

namespace bt {

namespace transport {
class Tables;
}

struct Showers {
  CaloHits hits;
  Escapes escapes;
  EnergySums sums;
};

/// Follows electrons, positrons and photons through a geometry, step by step. It is constant once built.
class Transport {
public:
  /// The geometry must outlive it. Throws InputError for a bad setting, and for a name that the geometry
  /// lacks.
  Transport(const geo::Geometry& geometry, const MagneticField& field, const TransportConfig& config,
            const Executor& executor = {});
  Transport(Transport&&) noexcept;
  ~Transport();

  /// The showers of the final electrons, positrons and photons. `events` holds each event's number, and
  /// `weights` its weight, or nothing for 1. Throws InputError for a primary that cannot be transported.
  Showers run(Queue& queue, const Particles& particles, const RandomKey<>& key,
              std::span<const std::uint64_t> events, std::span<const double> weights = {}) const;

  /// As in EnergySums.
  const std::vector<std::string>& materialNames() const;
  const std::vector<std::string>& groupNames() const;
  /// The layers of a group have the numbers from 0 up to this.
  int layerCount(int group) const;

private:
  std::unique_ptr<const transport::Tables> tables_;
};

}  // namespace bt
