#include "Bridge/Framework/Plugin.h"

#include "Bridge/TrackingJson/DetectorSetup.h"
#include "Core/Acceptance/CalorimeterEntry.h"
#include "Core/Acceptance/ParticleChoice.h"

namespace bt {
namespace {

class CalorimeterEntryModule final : public Module {
public:
  struct Config : CalorimeterFace {
    std::optional<double> opening;

    CalorimeterFace face() const {
      return {radius, halfLength, opening.value_or(openingRadius), looperTurns};
    }

    void describe(Schema& schema) {
      schema.field("radius", radius, "Of the calorimeter's inner face").unit("mm").range(1, 1e6).required();
      schema.field("half_length", halfLength, "Of that face").unit("mm").range(1, 1e6).required();
      schema.field("opening_radius", opening, "Of the hole in each endcap; by default there are no endcaps")
          .unit("mm")
          .range(0, 1e9);
      schema.field("looper_turns", looperTurns, "Turns after which an electron is given up")
          .above(0)
          .atMost(1000);
    }
  };

  CalorimeterEntryModule(const Config& config, Ports& ports, Setup& setup)
      : entry_{config.face(), setup.get<DetectorSetup>().detector().field,
               setup.get<DetectorSetup>().detector().fieldMap},
        particles_{ports.reads<Particles>("particles")},
        arrivals_{ports.writes<Particles>("arrivals")} {}

  /// For the transport behind it: a few collisions' showers fill its lanes, and its memory grows with the
  /// batch.
  int batchSize(Backend backend) const override { return backend == Backend::cuda ? 256 : 8; }

  void process(Batch& batch) const override {
    Arrivals made = entry_.propagate(batch.queue(), batch.get(particles_));
    batch.count("arrived", made.arrived);
    batch.count("through_openings", made.throughOpenings);
    batch.count("loopers", made.loopers);
    batch.count("made_outside", made.madeOutside);
    batch.put(arrivals_, std::move(made.particles));
  }

private:
  CalorimeterEntry entry_;
  Input<Particles> particles_;
  Output<Particles> arrivals_;
};

class ParticleFilter final : public Filter {
public:
  struct Config : ParticleCuts {
    int min = 1;
    std::optional<int> max;

    void describe(Schema& schema) {
      schema.field("pdg_ids", pdgIds, "Codes, with their signs, of the particles that count; any if empty");
      schema.field("decayed", decayed, "Whether decayed particles count beside final ones");
      schema.field("min_pt", minPt, "Softest particle that counts").unit("GeV").atLeast(0);
      schema.field("max_eta", maxEta, "Largest |eta| that counts; by default no limit").above(0);
      schema.field("min", min, "Fewest such particles").atLeast(0);
      schema.field("max", max, "Most such particles; by default no limit").atLeast(0);
      schema.check([this] {
        if (max.value_or(min) < min) {
          throw InputError("max must not be less than min");
        }
      });
    }
  };

  ParticleFilter(const Config& config, Ports& ports)
      : choice_{config},
        min_{config.min},
        max_{config.max},
        particles_{ports.reads<Particles>("particles")} {}

  std::vector<bool> select(Batch& batch) const override {
    const Column<int> counts = choice_.count(batch.queue(), batch.get(particles_));
    std::vector<bool> keep;
    for (const int count : batch.queue().download(counts.on(batch.queue()))) {
      keep.push_back(count >= min_ && count <= max_.value_or(count));
    }
    return keep;
  }

private:
  ParticleChoice choice_;
  int min_;
  std::optional<int> max_;
  Input<Particles> particles_;
};

}  // namespace
}  // namespace bt

BUNCHTRAIN_PLUGIN(registry) {
  registry.addSetup<bt::DetectorSetup>();
  registry.addModule<bt::CalorimeterEntryModule>(
      "CalorimeterEntry", "Takes electrons and photons through the tracker's field to the calorimeter");
  registry.addModule<bt::ParticleFilter>("ParticleFilter",
                                         "Keeps events by their number of chosen particles");
}
