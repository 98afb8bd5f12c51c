#pragma once

#include "Core/Analysis/TrackMatching.h"
#include "Core/Data/V0s.h"
#include "Core/Reconstruction/Validation.h"

namespace bt {

/// A particle is findable if it has this code and decays within `maxRadius` of the z axis, into two charged
/// particles that pass the cuts.
struct V0ValidationConfig {
  int pdgId = 310;
  double minPt = 0.3, maxEta = 2.5;
  double maxRadius = 300;
  MassAxis mass{100, 0.4, 0.6};
};

/// Compares V0s with the truth, on the host.
class V0Validation : public ValidationHistograms {
public:
  explicit V0Validation(const V0ValidationConfig& config);

  /// Products of the same events. Throws InputError for a link that leaves its event.
  void add(const V0s& v0s, const TrackTruth& labels, const Particles& particles);

  Counts counts() const;
  Figures figures() const;
  std::vector<Estimate> efficiencies() const;

private:
  struct Decay;

  std::vector<Decay> decaysOf(const TrackTruth& labels, const Particles& particles, int event) const;
  void addCandidates(const V0s& v0s, const TrackTruth& labels, const Particles& particles, int event,
                     std::vector<Decay>& decays);

  V0ValidationConfig config_;
};

}  // namespace bt
