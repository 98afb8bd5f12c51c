#pragma once

#include <cstdint>
#include <vector>

#include "Core/Compute/Random.h"
#include "Core/HardProcess/Integrand.h"

namespace bt {

struct AdaptationConfig {
  std::int64_t trainingTrials = 0;  ///< 0 for a number that suits the process
  double precision = 0.0025;        ///< the relative error at which the integration stops
  std::int64_t mostTrials = 0;      ///< at which it stops anyway; 0 for a number that suits the process
  double overweightShare = 0.005;   ///< of the cross section, in trials above the maximum
};

/// All that the set-up learns. Rates and cross sections are in pb.
struct AdaptedState {
  SamplingDensity density;
  double crossSection = 0, error = 0;
  std::vector<double> groupCrossSections;
  double maximum = 0;      ///< the rate that is always accepted
  double meanRate = 0;     ///< over all trials
  double acceptance = 0;   ///< the share of trials that unweighting keeps
  double passedShare = 0;  ///< the share of trials whose rate is above 0
  std::int64_t trainingTrials = 0, integrationTrials = 0;
  std::int64_t notFinite = 0;  ///< trials that counted as 0 for that reason
  bool reachedPrecision = false;
};

/// Throws InputError if the state does not have the integrand's layout, or contradicts itself.
void check(const AdaptedState& state, const Integrand& integrand);

/// Trains the density, freezes it, and integrates. The result depends on `key`, but not on the queue.
/// Throws InputError if no trial has any weight.
AdaptedState adapt(Queue& queue, const Integrand& integrand, const AdaptationConfig& config,
                   const RandomKey<>& key);

}  // namespace bt
