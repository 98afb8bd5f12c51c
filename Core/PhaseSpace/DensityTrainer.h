#pragma once

#include <span>
#include <vector>

#include "Core/PhaseSpace/PhaseSpace.h"

namespace bt {

/// Adapts a SamplingDensity to an integrand, in iterations. The result depends on the order of the points.
class DensityTrainer {
public:
  DensityTrainer(const PhaseSpace& space, SamplingDensity start);

  const SamplingDensity& density() const { return density_; }

  /// Takes points that were drawn from density(), with the tables of PhaseSpacePoints and each one's whole
  /// weight.
  void add(std::span<const int> choices, std::span<const float> coordinates, std::span<const double> weights);

  /// Ends an iteration.
  void update();

private:
  /// What the points say of one distribution.
  struct Evidence {
    SamplingDensity::Shares sums;
    double weight = 0, weight2 = 0;  ///< of all points that it drew
    double memory = 0;               ///< effective points behind its present shares

    void count(double value) {
      weight += value;
      weight2 += value * value;
    }
    double points() const { return weight2 > 0 ? weight * weight / weight2 : 0; }
  };
  struct GroupEvidence {
    Evidence channels, terms;
    std::vector<Evidence> grids;
  };

  /// Updates the same distribution of several groups, each leaning on the others where it has few points.
  void updateAlike(const std::vector<SamplingDensity::Shares*>& shares,
                   const std::vector<Evidence*>& evidence) const;

  detail::Shape shape_;
  SamplingDensity density_;
  Evidence groupEvidence_;
  std::vector<GroupEvidence> evidence_;
  int iteration_ = 0;
};

}  // namespace bt
