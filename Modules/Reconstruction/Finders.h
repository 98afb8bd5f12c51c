#pragma once

#include "Bridge/Framework/Module.h"
#include "Bridge/TrackingJson/DetectorSetup.h"
#include "Core/Base/Error.h"
#include "Core/Reconstruction/Clustering.h"
#include "Core/Reconstruction/V0Finder.h"

namespace bt {

class V0FinderModule final : public Module {
public:
  struct Config : V0Config {
    void describe(Schema& schema) {
      schema.field("positive_mass", positiveMass, "Of the positive track").unit("GeV").range(0, 1e6);
      schema.field("negative_mass", negativeMass, "Of the negative track").unit("GeV").range(0, 1e6);
      schema.field("min_mass", minMass, "Of the pair").unit("GeV").atLeast(0);
      schema.field("max_mass", maxMass, "Of the pair").unit("GeV").atLeast(0);
      schema.field("min_impact_significance", minImpactSignificance, "Each track's d0 over its error")
          .atLeast(0);
      schema.field("max_chi2", maxChi2, "Of the vertex, with one degree of freedom").above(0);
      schema
          .field("min_flight_significance", minFlightSignificance,
                 "Distance from the beam line over its error")
          .atLeast(0);
      schema
          .field("max_pointing_angle", maxPointingAngle,
                 "Between momentum and flight, in the transverse plane")
          .unit("rad")
          .above(0);
      schema.check([this] {
        if (maxMass <= std::max(minMass, positiveMass + negativeMass)) {
          throw InputError("max_mass must be above min_mass, and above the sum of the tracks' masses");
        }
      });
    }
  };

  V0FinderModule(const Config& config, Ports& ports, Setup& setup)
      : finder_{config, setup.get<DetectorSetup>().detector().field,
                setup.get<DetectorSetup>().detector().fieldMap},
        tracks_{ports.reads<Tracks>("tracks")},
        beamSpot_{ports.readsIfPresent<BeamSpot>("beam_spot")},
        v0s_{ports.writes<V0s>("v0s")} {}

  void process(Batch& batch) const override {
    V0s v0s = finder_.find(batch.queue(), batch.get(tracks_), batch.get(beamSpot_));
    batch.count("v0s", v0s.mass.size());
    batch.put(v0s_, std::move(v0s));
  }

private:
  V0Finder finder_;
  Input<Tracks> tracks_;
  OptionalInput<BeamSpot> beamSpot_;
  Output<V0s> v0s_;
};

class CaloClusterer final : public Module {
public:
  struct Config : ClusteringConfig {
    void describe(Schema& schema) {
      schema.field("tower_eta", towerEta, "Width of a tower in eta").range(0.001, 1);
      schema.field("phi_towers", phiTowers, "Towers around the beam").range(3, 10'000);
      schema.field("seed_energy", seedEnergy, "A seed tower has more, calibrated").unit("GeV").atLeast(0);
      schema.field("reach", reach, "Towers on each side of the seed that belong to its cluster").range(1, 20);
      schema.field("falloff", falloff, "Towers over which a shower falls by e, for sharing").range(0.1, 100);
      schema.field("log_weight", logWeight, "A tower weighs this plus the log of its share in the position")
          .range(1, 20);
      schema.field("energy_scale", energyScale, "Calibration: a cluster's energy over that of its hits")
          .range(1e-6, 1e6);
      schema.check([this] { checkTowers(*this); });
    }
  };

  CaloClusterer(const Config& config, Ports& ports)
      : config_{config},
        hits_{ports.reads<CaloHits>("calo_hits")},
        clusters_{ports.writes<CaloClusters>("clusters")} {}

  void process(Batch& batch) const override {
    CaloClusters clusters = findClusters(batch.queue(), batch.get(hits_), config_);
    batch.count("clusters", clusters.energy.size());
    batch.put(clusters_, std::move(clusters));
  }

private:
  Config config_;
  Input<CaloHits> hits_;
  Output<CaloClusters> clusters_;
};

}  // namespace bt
