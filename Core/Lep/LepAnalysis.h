#pragma once

#include <memory>
#include <vector>

#include "Core/Data/EventInfo.h"
#include "Core/Data/Particles.h"
#include "Core/Lep/LepMeasurement.h"
#include "Core/Lep/LepSums.h"

namespace bt {

namespace detail {
class CounterLayout;
}

struct LepAnalysisConfig {
  std::vector<LepMeasurement> measurements = blankLepMeasurements();
  double sqrtS = 91.2;  ///< of the measurements
};

/// Event shapes, multiplicities and spectra of e+e- -> hadrons, in the bins of measurements.
class LepAnalysis {
public:
  /// Throws InputError for a measurement that fails its check.
  explicit LepAnalysis(LepAnalysisConfig config = {});

  const std::vector<LepMeasurement>& measurements() const { return config_.measurements; }

  LepSums emptySums() const;
  /// Without `info` every weight is 1. `lastEvent` is the number of the batch's last event.
  LepSums analyse(Queue& queue, const Particles& particles, const EventInfo* info = nullptr,
                  std::uint64_t lastEvent = 0) const;

  /// The normalised prediction in the bins of one of measurements(); zeros if no event counts for it.
  /// Weight 0 is the nominal one, and the variations follow.
  std::vector<MeasuredBin> predict(const LepSums& sums, const LepMeasurement& measurement,
                                   int weight = 0) const;
  WeightedCounts::Sums sumOfWeights(const LepSums& sums, LepEvents events = LepEvents::all,
                                    int weight = 0) const;
  /// 0 without any weight.
  double meanChargedMultiplicity(const LepSums& sums, int weight = 0) const;

private:
  LepAnalysisConfig config_;
  std::shared_ptr<const detail::CounterLayout> layout_;
};

}  // namespace bt
