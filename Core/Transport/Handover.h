#pragma once

// Internal: what passes between the transport and a program that keeps the event, such as Geant4.

#include <cstdint>

#include "Core/Geometry/Transform.h"

namespace bt::transport {

struct TrackPoint {
  geo::Vector position;
  double time;
  ThreeVector<float> direction;
  float energy;  ///< kinetic
};

/// Its shower follows from `seed` alone.
struct HandedTrack {
  TrackPoint point;
  std::uint64_t seed;
  int pdgId;
};

/// Sorts records in an order that does not depend on how they were batched.
struct Lineage {
  int ancestor;  ///< the handed track that it descends from
  std::uint32_t name[2];
  std::uint32_t draws;  ///< rises along a track

  friend bool operator==(const Lineage&, const Lineage&) = default;
};

/// A step, or an interaction, that left energy in a sensitive cell.
struct ReportedStep {
  enum class End : unsigned char {
    scattering,
    boundary,
    ionisation,
    radiation,
    annihilation,
    absorption,
    compton,
    conversion
  };

  Lineage lineage;
  TrackPoint before, after;
  std::int64_t cell;
  float deposit, length;
  int pdgId;
  End end;
  bool startsOnBoundary;
};

/// A track that has left the chosen regions, or that is to react with a nucleus where it is.
struct ReturnedTrack {
  Lineage lineage;
  TrackPoint point;
  std::int64_t cell;
  int pdgId;
  bool reacts;
};

}  // namespace bt::transport
