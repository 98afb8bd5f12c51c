#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "Core/Analysis/Histogram.h"
#include "Core/Analysis/TrackAcceptance.h"
#include "Core/Analysis/TrackResiduals.h"

namespace bt {

namespace detail {
class DetectorTables;
}

struct TrackValidationConfig {
  MatchingRules rules;
  double barrelEta = 1.2;  ///< the residuals of particles beyond this |eta| count as the endcaps'
  std::vector<double> ptEdges{0.1, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 15, 20, 50, 100, 1000};
  std::vector<double> etaEdges = evenEdges(30, -3, 3);
  TrackAcceptance acceptance{};
  StatePoint statePoint = StatePoint::firstHit;
};

/// From `seeded` to `withHits60`, only findable particles are counted.
struct TrackCounts {
  std::int64_t findable = 0, seeded = 0, found = 0, foundSeeded = 0;
  std::int64_t hitsToFind = 0, hitsFound = 0;
  std::int64_t withHits90 = 0, withHits60 = 0;  ///< with that percentage of their hits on one track
  std::int64_t tooShort = 0, tracks = 0, fake = 0, duplicate = 0;
  std::int64_t goodHits = 0, wrongHits = 0;
  std::int64_t notCompared = 0;  ///< matching tracks that gave no residuals
  std::int64_t outOfRange = 0;   ///< tracks outside the acceptance's pT and eta
};

/// The share of one tracking algorithm. A particle counts for the first track that finds it.
struct AlgorithmCounts {
  std::int64_t found = 0, tracks = 0, fake = 0, duplicate = 0;
};

/// A track is in one of the first two, and also in `tilted` if it has a hit on a tilted module.
enum class TrackerPart { barrel, endcap, tilted };

/// How well tracks match the truth, summed over events. Sums of parts merge to exactly those of the whole.
class TrackValidation {
public:
  explicit TrackValidation(const SolenoidField& field, const TrackValidationConfig& config = {});
  /// Also knows a field map, and which modules are tilted.
  TrackValidation(const Detector& detector, const TrackValidationConfig& config);

  /// Adds every event. Runs on the host.
  void add(const TracksAndTruth& input);
  void merge(const TrackValidation& other);

  std::string save() const;
  /// Adds what a validation with the same settings has saved. Throws InputError for anything else.
  void load(std::string_view saved);

  const TrackCounts& counts() const { return counts_; }
  const std::map<int, AlgorithmCounts>& byAlgorithm() const { return byAlgorithm_; }
  std::vector<std::pair<std::string, std::int64_t>> namedCounts() const;
  /// efficiency, fake_rate and so on. A rate of nothing is 0.
  std::vector<std::pair<std::string, double>> namedRates() const;

  /// `parameter` counts as in trackParameterNames.
  const Histogram& residuals(TrackerPart part, int parameter) const;
  const Histogram& pulls(TrackerPart part, int parameter) const;
  const std::vector<Histogram>& histograms() const { return histograms_; }
  /// Efficiency, fake rate and duplicate rate against pT and eta.
  std::vector<Estimate> rateCurves() const;

private:
  void addParticle(const TracksAndTruth& input, int event, int particle, const ParticleMatch& match);
  void addTrack(const TracksAndTruth& input, int event, int track, const TrackMatch& match);
  void addResiduals(const TracksAndTruth& input, int event, int track, int particle);
  bool hasTiltedHit(const TracksAndTruth& input, int event, int row) const;
  SolenoidField fieldNear(const Tracks& tracks, int row) const;

  SolenoidField field_;
  std::shared_ptr<const detail::DetectorTables> detector_;  ///< null if only the field is known
  TrackAcceptance acceptance_;
  StatePoint statePoint_;
  MatchingRules rules_;
  double barrelEta_;
  TrackCounts counts_;
  std::map<int, AlgorithmCounts> byAlgorithm_;
  std::vector<Histogram> histograms_;
};

}  // namespace bt
