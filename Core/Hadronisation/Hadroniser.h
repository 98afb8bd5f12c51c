#pragma once

#include <memory>
#include <span>

#include "Core/Compute/Lineage.h"
#include "Core/Compute/Queue.h"
#include "Core/Data/Particles.h"
#include "Core/Hadronisation/ClusterConfig.h"
#include "Core/Species/ParticleTable.h"

namespace bt {

namespace detail {

/// A quark, diquark or gluon. Its mass need not be its constituent mass. One that is all zeros is
/// passed over.
struct Parton {
  double px, py, pz, mass;
  int pdgId, colour, anticolour;
};

/// Colour singlets that hadronise apart, each keeping its four-momentum. Any frame will do.
struct PartonSystems {
  Span<const int> offsets;
  Span<const Parton> partons;
  Span<const Lineage<>> lineages;  ///< one for each system
  /// For each system, whether its colour chains take their constituent masses one by one; may be empty.
  Span<const int> byChain;
};

struct Hadron {
  double px, py, pz, mass;
  int species;  ///< place in the particle table
};

/// A system has no hadrons if it was too light for those that were tried. Another lineage may succeed.
struct HadronSystems {
  Buffer<int> offsets;
  Buffer<Hadron> hadrons;
  int clusters = 0;
};

}  // namespace detail

struct HadronisedEvents {
  Particles particles;
  std::int64_t clusters = 0, singleHadrons = 0, retries = 0;
};

/// The cluster model; see docs/hadronisation.md.
class Hadroniser {
public:
  /// Throws InputError for parameters or a table with which some cluster could not end as hadrons.
  Hadroniser(const ClusterConfig& config, const ParticleTable& table);
  ~Hadroniser();

  /// The events, with their final partons turned into hadrons. Throws InputError for broken colour flow.
  HadronisedEvents hadronise(Queue& queue, const Particles& events, const RandomKey<>& key,
                             std::span<const std::uint64_t> numbers) const;

  /// Internal, for partonic decays.
  detail::HadronSystems hadronise(Queue& queue, const detail::PartonSystems& systems,
                                  const RandomKey<>& key) const;

  /// Of a quark, diquark or gluon.
  double constituentMass(int pdgId) const;

private:
  struct Model;
  std::unique_ptr<const Model> model_;
};

}  // namespace bt
