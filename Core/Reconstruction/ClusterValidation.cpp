#include "Core/Reconstruction/ClusterValidation.h"

#include "Core/Compute/FourVector.h"
#include "Core/Species/PdgCode.h"

namespace bt {
namespace {

enum Plot { mass, massMatched, response, etaResidual, phiResidual, counted, splitOff, findable, found };

std::vector<Histogram> emptyHistograms(const ClusterValidationConfig& config) {
  const std::vector<double> masses = evenEdges(config.mass.bins, config.mass.low, config.mass.high);
  const std::vector<double> energies{0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128};
  return {{"mass", "Mass of two clusters [GeV]", masses},
          {"mass_matched", "Mass of two clusters from one true pi0 [GeV]", masses},
          {"response", "Cluster's energy over its photon's", evenEdges(150, 0, 1.5)},
          {"residual_eta", "Cluster's eta - its photon's", evenEdges(100, -0.02, 0.02)},
          {"residual_phi", "Cluster's phi - its photon's [rad]", evenEdges(100, -0.02, 0.02)},
          {"clusters_energy", "Clusters against energy [GeV]", energies},
          {"split_off_energy", "Clusters beyond a particle's first against energy [GeV]", energies},
          {"findable_energy", "Photons against energy [GeV]", energies},
          {"found_energy", "Photons with a cluster against energy [GeV]", energies}};
}

}  // namespace

struct ClusterValidation::Cluster {
  double energy, eta, phi, purity;
  int pion = -1;  ///< the row of the pi0 whose photon this is the first cluster of

  FourVector<double> momentum() const {
    const double growth = exp(eta);
    const SinCos<double> azimuth = sinCos(phi);
    return {energy, energy * unit(ThreeVector<double>{azimuth.cos, azimuth.sin, (growth - 1 / growth) / 2})};
  }
};

ClusterValidation::ClusterValidation(const ClusterValidationConfig& config)
    : ValidationHistograms{emptyHistograms(config)}, config_{config} {}

void ClusterValidation::add(const CaloClusters& clusters, const Particles& particles) {
  constexpr int neutralPion = 111;
  const auto codes = particles.pdgId.host();
  const auto statuses = particles.status.host();
  for (int event = 0; event < particles.events(); ++event) {
    const int first = particles.offsets.host()[event];
    const int rows = particles.offsets.host()[event + 1] - first;
    std::vector<Cluster> all;
    std::vector<Cluster> chosen;
    std::vector<int> firstCluster(rows, -1);
    for (int row = clusters.offsets.host()[event]; row < clusters.offsets.host()[event + 1]; ++row) {
      Cluster cluster{clusters.energy.host()[row], clusters.eta.host()[row], clusters.phi.host()[row],
                      clusters.purity.host()[row]};
      const int particle = checkedRow(clusters.particle.host()[row], rows, "particle");
      const bool isFirst = firstCluster[particle] < 0;
      if (isFirst) {
        firstCluster[particle] = static_cast<int>(all.size());
        const int mother = particles.parent.host()[first + particle];
        if (codes[first + particle] == pdg::photon && mother >= 0 &&
            codes[first + checkedRow(mother, rows, "particle")] == neutralPion) {
          cluster.pion = mother;
        }
      }
      all.push_back(cluster);
      if (cluster.energy >= config_.minEnergy && abs(cluster.eta) <= config_.maxEta) {
        chosen.push_back(cluster);
        fill(counted, cluster.energy);
        if (!isFirst) {
          fill(splitOff, cluster.energy);
        }
      }
    }
    addPairs(chosen);
    for (int row = 0; row < rows; ++row) {
      if (codes[first + row] == pdg::photon && statuses[first + row] == ParticleStatus::final) {
        addPhoton(particles, first + row, firstCluster[row] >= 0 ? &all[firstCluster[row]] : nullptr);
      }
    }
  }
}

void ClusterValidation::addPairs(const std::vector<Cluster>& clusters) {
  std::vector<FourVector<double>> momenta;
  for (const Cluster& cluster : clusters) {
    const FourVector<double> momentum = cluster.momentum();
    for (std::size_t other = 0; other < momenta.size(); ++other) {
      const double pairMass = sqrt(max(2 * dot(momentum, momenta[other]), 0.0));
      fill(mass, pairMass);
      if (cluster.pion >= 0 && cluster.pion == clusters[other].pion) {
        fill(massMatched, pairMass);
      }
    }
    momenta.push_back(momentum);
  }
}

void ClusterValidation::addPhoton(const Particles& particles, int row, const Cluster* cluster) {
  using Vector = ThreeVector<double>;
  const Vector momentum{particles.px.host()[row], particles.py.host()[row], particles.pz.host()[row]};
  const double energy = length(momentum);
  // Its start as seen from the origin. The small step gives one that starts there its direction of flight.
  const Vector place =
      addScaled(1e-3 / energy, momentum,
                Vector{particles.x.host()[row], particles.y.host()[row], particles.z.host()[row]});
  const double eta = asinh(place.z / sqrt(square(place.x) + square(place.y)));
  if (!(energy >= config_.minEnergy) || !(abs(eta) <= config_.maxEta)) {
    return;
  }
  fill(findable, energy);
  if (cluster != nullptr) {
    fill(found, energy);
    if (cluster->purity >= config_.purity) {
      fill(response, cluster->energy / energy);
      fill(etaResidual, cluster->eta - eta);
      fill(phiResidual, wrapAngle(cluster->phi - atan2(place.y, place.x)));
    }
  }
}

ValidationHistograms::Counts ClusterValidation::counts() const {
  return {{"clusters", count(counted)}, {"findable", count(findable)}};
}

ValidationHistograms::Figures ClusterValidation::figures() const {
  const Moments ratios = histograms()[response].total();
  Figures figures{{"efficiency", share(found, findable)},
                  {"split_off_rate", share(splitOff, counted)},
                  {"energy_response", ratios.mean()},
                  {"energy_resolution", ratios.mean() > 0 ? ratios.width() / ratios.mean() : 0},
                  {"eta_resolution", histograms()[etaResidual].total().width()},
                  {"phi_resolution_rad", histograms()[phiResidual].total().width()}};
  addPeak(mass, figures);
  return figures;
}

std::vector<Estimate> ClusterValidation::efficiencies() const {
  return {shareOf("efficiency_energy", "Efficiency against photon energy [GeV]", histograms()[found],
                  histograms()[findable])};
}

}  // namespace bt
