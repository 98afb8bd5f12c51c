#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "Core/Data/EventInfo.h"
#include "Core/Data/HardInfo.h"
#include "Core/Data/Particles.h"
#include "Core/HardProcess/Adaptation.h"
#include "Core/HardProcess/WeightSums.h"

namespace bt {

/// A further weight of each event.
struct Variation {
  std::string name;
  double renormalisationFactor = 1, factorisationFactor = 1;
  std::shared_ptr<const Pdf> pdf;  ///< null for the integrand's own
};

struct PartonEventConfig {
  bool unweighted = true;
  int pdfId = 0;  ///< for the record only
  std::vector<Variation> variations;
};

struct PartonEvents {
  Particles particles;
  EventInfo info;
  HardInfo hardInfo;
  WeightSums sums;
  std::int64_t notFinite = 0;  ///< trials that were rejected for that reason
};

/// Tree-level events; see docs/hard-process.md. Const, and shared by threads.
class PartonGenerator {
public:
  /// Throws InputError if the state does not fit the integrand.
  PartonGenerator(Integrand integrand, AdaptedState state, PartonEventConfig config);

  const Integrand& integrand() const { return integrand_; }
  const AdaptedState& state() const { return state_; }
  /// The share of trials that become events.
  double acceptance() const { return config_.unweighted ? state_.acceptance : state_.passedShare; }

  /// The events with those numbers: each is the first accepted trial of its own stream.
  PartonEvents generate(Queue& queue, const RandomKey<>& key, std::span<const std::uint64_t> numbers) const;

private:
  struct Accepted;

  Accepted findAccepted(Queue& queue, const RandomKey<>& key, std::span<const std::uint64_t> numbers) const;
  void writeEvents(Queue& queue, const Accepted& accepted, PartonEvents& made) const;
  void writeConstants(int events, int rows, PartonEvents& made) const;
  /// All trials with a rate above this are accepted.
  double maximum() const { return config_.unweighted ? state_.maximum : 0; }
  /// The rate of an event with the weight 1.
  double unit() const { return config_.unweighted ? state_.maximum : state_.meanRate / state_.passedShare; }

  Integrand integrand_;
  AdaptedState state_;
  PartonEventConfig config_;
  DensityTables density_;
};

}  // namespace bt
