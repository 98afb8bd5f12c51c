#pragma once

#include "Core/Data/CaloClusters.h"
#include "Core/Data/Particles.h"
#include "Core/Reconstruction/Validation.h"

namespace bt {

/// Photons and clusters count if they pass these cuts.
struct ClusterValidationConfig {
  double minEnergy = 0.25, maxEta = 1.4;
  double purity = 0.9;  ///< of the clusters that give the response and the resolutions
  MassAxis mass{100, 0.05, 0.25};
};

/// Compares clusters with the photons that entered the calorimeter, and pairs them. Runs on the host.
class ClusterValidation : public ValidationHistograms {
public:
  explicit ClusterValidation(const ClusterValidationConfig& config);

  /// `particles` are those that the transport was given. Throws InputError for a link that leaves its event.
  void add(const CaloClusters& clusters, const Particles& particles);

  Counts counts() const;
  Figures figures() const;
  std::vector<Estimate> efficiencies() const;

private:
  struct Cluster;

  void addPairs(const std::vector<Cluster>& clusters);
  void addPhoton(const Particles& particles, int row, const Cluster* cluster);

  ClusterValidationConfig config_;
};

}  // namespace bt
