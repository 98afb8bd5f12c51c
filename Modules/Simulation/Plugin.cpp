#include "Bridge/Framework/Plugin.h"
#include "Bridge/Framework/BatchSize.h"
#include "Bridge/TrackingJson/DetectorSetup.h"
#include "Core/Simulation/ParticleGun.h"
#include "Core/Simulation/TrackerSimulator.h"
#include "Core/Simulation/TruthGroups.h"
#include "Core/Tracking/TrackFitter.h"
#include "Modules/Simulation/Collisions.h"

namespace bt {
namespace {

class ParticleGun final : public Source {
public:
  struct Config : GunConfig {
    void describe(Schema& schema) {
      schema.field("multiplicity", multiplicity, "Particles in each event").range(0, 1e7);
      schema.field("pt_min", ptMin, "Lowest pT").unit("GeV").range(1e-6, 1e6);
      schema.field("pt_max", ptMax, "Highest pT").unit("GeV").range(1e-6, 1e6);
      schema.choice("pt_spectrum", logPt, {{"flat", false}, {"log", true}}, "Uniform in pT or in log pT");
      schema.field("eta_min", etaMin, "Lowest pseudorapidity").range(-20, 20);
      schema.field("eta_max", etaMax, "Highest pseudorapidity").range(-20, 20);
      schema.field("eta_gap_min", etaGapMin, "Start of a range of |eta| that stays empty").range(0, 20);
      schema.field("eta_gap_max", etaGapMax, "End of that range").range(0, 20);
      schema.field("phi_min", phiMin, "Lowest azimuth").unit("rad").range(-7, 7);
      schema.field("phi_max", phiMax, "Highest azimuth").unit("rad").range(-7, 7);
      schema.field("charge", charge, "1 or -1, or 0 for either at random").range(-1, 1);
      schema.field("pdg_id", pdgId, "PDG code of the positive particle").range(-2e9, 2e9);
      schema.field("mass", mass, "Mass of the particles").unit("GeV").above(0).atMost(1e6);
      schema.field("vertex_sigma_xy", vertexSigmaXY, "Width of each particle's vertex in x and y")
          .unit("mm")
          .range(0, 1e6);
      schema.field("vertex_sigma_z", vertexSigmaZ, "Width of each particle's vertex in z")
          .unit("mm")
          .range(0, 1e6);
      schema.check([this] { check(*this); });
    }
  };

  ParticleGun(const Config& config, Ports& ports)
      : config_{config}, particles_{ports.writes<Particles>("particles")} {}

  int batchSize(Backend backend) const override {
    return simulatedRows.events(config_.multiplicity, backend);
  }

  void process(Batch& batch) const override {
    batch.put(particles_, shootParticles(batch.queue(), config_, moduleKey(batch.seed(), batch.label()),
                                         batch.eventNumbers()));
  }

private:
  Config config_;
  Output<Particles> particles_;
};

class TrackerSimulation final : public Module {
public:
  struct Config : TrackerSimulationConfig {
    void describe(Schema& schema) {
      schema.field("inefficiency", inefficiency, "Chance that a crossing leaves no hit").range(0, 1);
      schema.field("noise_hits", noiseHits, "Noise hits on each layer in each event").range(0, 1e6);
      schema
          .field("strip_inefficiency", stripInefficiency,
                 "A further such chance on layers that are not of pixels")
          .range(0, 1);
      schema.field("noise_fraction", noiseFraction, "Further noise hits for each true hit of a layer")
          .range(0, 1);
      schema
          .field("interactions_per_x0", interactionsPerX0,
                 "X0 over the nuclear interaction length, 0.2 for silicon; an interaction ends a hadron")
          .range(0, 100);
      schema
          .field("looper_turns", looperTurns,
                 "Turns for which a particle is followed after it has turned back")
          .range(0, 100);
    }
  };

  TrackerSimulation(const Config& config, Ports& ports, Setup& setup)
      : simulator_{setup.get<DetectorSetup>().detector(), config},
        noiseHits_{config.noiseHits},
        particles_{ports.reads<Particles>("particles")},
        hits_{ports.writes<Hits>("hits")},
        truth_{ports.writes<HitTruth>("hit_truth")} {}

  int batchSize(Backend backend) const override {
    return noiseHits_ > 0 ? simulatedRows.events(noiseHits_, backend) : 0;
  }

  void process(Batch& batch) const override {
    ParticleLosses losses;
    SimulatedHits made =
        simulator_.simulate(batch.queue(), batch.get(particles_), moduleKey(batch.seed(), batch.label()),
                            batch.eventNumbers(), &losses);
    batch.count("hits", made.hits.layer.size());
    batch.count("interactions", losses.interactions);
    batch.count("stopped", losses.stopped);
    batch.count("loopers", losses.loopers);
    batch.put(hits_, std::move(made.hits));
    batch.put(truth_, std::move(made.truth));
  }

private:
  TrackerSimulator simulator_;
  int noiseHits_;
  Input<Particles> particles_;
  Output<Hits> hits_;
  Output<HitTruth> truth_;
};

class TruthSeeds final : public Module {
public:
  struct Config {
    int hits = 3;
    int algorithm = 0;

    void describe(Schema& schema) {
      schema.field("hits", hits, "How many of a particle's first hits make its seed").range(2, 16);
      schema.field("algorithm", algorithm, "The iteration that the seeds are meant for; 0 for any")
          .range(0, 63);
    }
  };

  TruthSeeds(const Config& config, Ports& ports, Setup& setup)
      : config_{config},
        fitter_{setup.get<DetectorSetup>().detector()},
        particles_{ports.reads<Particles>("particles")},
        hits_{ports.reads<Hits>("hits")},
        truth_{ports.reads<HitTruth>("hit_truth")},
        seeds_{ports.writes<Seeds>("seeds")} {}

  void process(Batch& batch) const override {
    const HitGroups groups = groupHitsByParticle(batch.queue(), batch.get(particles_), batch.get(truth_),
                                                 config_.hits, config_.hits);
    Seeds seeds = fitter_.fitSeeds(batch.queue(), batch.get(hits_), groups, config_.algorithm);
    batch.count("seeds", seeds.x.size());
    batch.count("failed_fits", groups.hitOffsets.size() - 1 - seeds.x.size());
    batch.put(seeds_, std::move(seeds));
  }

private:
  Config config_;
  TrackFitter fitter_;
  Input<Particles> particles_;
  Input<Hits> hits_;
  Input<HitTruth> truth_;
  Output<Seeds> seeds_;
};

class TruthHitGroups final : public Module {
public:
  struct Config {
    int minHits = 3;

    void describe(Schema& schema) {
      schema.field("min_hits", minHits, "A particle with fewer hits gets no group").atLeast(1);
    }
  };

  TruthHitGroups(const Config& config, Ports& ports)
      : config_{config},
        particles_{ports.reads<Particles>("particles")},
        truth_{ports.reads<HitTruth>("hit_truth")},
        groups_{ports.writes<HitGroups>("hit_groups")} {}

  void process(Batch& batch) const override {
    HitGroups groups =
        groupHitsByParticle(batch.queue(), batch.get(particles_), batch.get(truth_), config_.minHits);
    batch.count("groups", groups.hitOffsets.size() - 1);
    batch.put(groups_, std::move(groups));
  }

private:
  Config config_;
  Input<Particles> particles_;
  Input<HitTruth> truth_;
  Output<HitGroups> groups_;
};

}  // namespace
}  // namespace bt

BUNCHTRAIN_PLUGIN(registry) {
  registry.addSetup<bt::DetectorSetup>();
  registry.addModule<bt::ParticleGun>("ParticleGun", "Makes charged particles with uniform pT, eta and phi");
  bt::addCollisionModules(registry);
  registry.addModule<bt::TrackerSimulation>("TrackerSimulation",
                                            "Makes the hits of particles in the detector, with their truth");
  registry.addModule<bt::TruthSeeds>("TruthSeeds", "Fits each particle's first hits into a seed");
  registry.addModule<bt::TruthHitGroups>("TruthHitGroups", "Groups each particle's hits, for a fit");
}
