#include "Modules/Simulation/Collisions.h"

#include <algorithm>
#include <limits>

#include "Bridge/Framework/BatchSize.h"
#include "Bridge/HepMC3/EventReader.h"
#include "Bridge/HepMC3/Parsing.h"
#include "Core/Simulation/PileUp.h"

namespace bt {
namespace {

void describeMinimumBias(Schema& schema, MinimumBiasConfig& config) {
  schema.field("multiplicity", config.multiplicity, "Mean number of prompt charged hadrons, at any rapidity")
      .range(0, 1e5);
  schema.field("shape", config.shape, "k of their negative binomial distribution").range(0.1, 50);
  schema.field("plateau", config.plateau, "Rapidity at which their density has halved").range(0, 10);
}

void describeRegion(Schema& schema, LuminousRegion& region) {
  schema.field("x", region.x, "Centre in x").unit("mm").range(-1e6, 1e6);
  schema.field("y", region.y, "Centre in y").unit("mm").range(-1e6, 1e6);
  schema.field("z", region.z, "Centre in z").unit("mm").range(-1e6, 1e6);
  schema.field("sigma_x", region.sigmaX, "Gaussian width in x").unit("mm").range(0, 1e6);
  schema.field("sigma_y", region.sigmaY, "Gaussian width in y").unit("mm").range(0, 1e6);
  schema.field("sigma_z", region.sigmaZ, "Gaussian width in z").unit("mm").range(0, 1e6);
}

class MinimumBias final : public Source {
public:
  struct Config : MinimumBiasConfig {
    void describe(Schema& schema) { describeMinimumBias(schema, *this); }
  };

  MinimumBias(const Config& config, Ports& ports)
      : config_{config}, particles_{ports.writes<Particles>("particles")} {}

  int batchSize(Backend backend) const override {
    return simulatedRows.events(config_.multiplicity, backend);
  }

  void process(Batch& batch) const override {
    batch.put(particles_, makeMinimumBias(batch.queue(), config_, moduleKey(batch.seed(), batch.label()),
                                          batch.eventNumbers()));
  }

private:
  Config config_;
  Output<Particles> particles_;
};

/// The first `limit` events of a HepMC3 file, or all if it has fewer.
Particles readPool(const std::string& path, int limit) {
  hepmc3::EventReader reader{path};
  std::vector<Particles> parts;
  for (int left = limit; left > 0; left -= parts.back().events()) {
    const hepmc3::EventText text = reader.read(left, std::size_t{8} << 20);
    if (text.events.empty()) {
      break;
    }
    parts.push_back(
        withoutBeamsAndPartons(hepmc3::parseEvents(text, 0, static_cast<int>(text.events.size())).particles));
  }
  if (parts.empty()) {
    throw InputError(path + ": has no events to draw the pile-up from");
  }
  std::vector<const Product*> pointers(parts.size());
  std::ranges::transform(parts, pointers.begin(), [](const Particles& part) { return &part; });
  Particles pool;
  joinEvents(pointers, pool);
  return pool;
}

class PileUp final : public Module {
public:
  struct Config : PileUpConfig {
    InputFile file;
    int fileEvents = 0;

    void describe(Schema& schema) {
      schema.field("collisions", collisions, "Collisions besides the signal's").range(0, 1e4);
      schema.choice("distribution", poisson, {{"poisson", true}, {"fixed", false}}, "Of their number");
      schema.field("file", file, "HepMC3 events to draw them from; without it they are parametrised");
      schema.field("file_events", fileEvents, "How many of the file's events are held in memory; 0 for all")
          .atLeast(0);
      schema.object("minimum_bias", "The parametrised collisions",
                    [this](Schema& keys) { describeMinimumBias(keys, minimumBias); });
      schema.object("beam_spot", "The luminous region",
                    [this](Schema& keys) { describeRegion(keys, region); });
      schema.check([this] { check(*this); });
    }
  };

  PileUp(const Config& config, Ports& ports)
      : mixer_{mixerFor(config)},
        rowsPerEvent_{config.collisions * config.minimumBias.multiplicity},
        signal_{ports.reads<Particles>("signal")},
        particles_{ports.writes<Particles>("particles")},
        beamSpot_{ports.writes<BeamSpot>("beam_spot")} {}

  int batchSize(Backend backend) const override {
    return rowsPerEvent_ >= 1 ? simulatedRows.events(rowsPerEvent_, backend) : 0;
  }

  void process(Batch& batch) const override {
    MixedEvents mixed = mixer_.mix(batch.queue(), batch.get(signal_), moduleKey(batch.seed(), batch.label()),
                                   batch.eventNumbers());
    batch.count("collisions", mixed.collisions);
    batch.put(particles_, std::move(mixed.particles));
    batch.put(beamSpot_, std::move(mixed.beamSpot));
  }

private:
  static PileUpMixer mixerFor(const Config& config) {
    if (config.file.path.empty()) {
      return PileUpMixer{config};
    }
    return {config, readPool(config.file.path,
                             config.fileEvents > 0 ? config.fileEvents : std::numeric_limits<int>::max())};
  }

  PileUpMixer mixer_;
  double rowsPerEvent_;
  Input<Particles> signal_;
  Output<Particles> particles_;
  Output<BeamSpot> beamSpot_;
};

}  // namespace

void addCollisionModules(Registry& registry) {
  registry.addModule<MinimumBias>("MinimumBias", "Makes soft proton collisions from a parametrisation");
  registry.addModule<PileUp>("PileUp", "Adds further collisions, and spreads all along the luminous region");
}

}  // namespace bt
