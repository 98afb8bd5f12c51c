#pragma once

#include "Bridge/Framework/Batch.h"
#include "Bridge/Framework/Schema.h"
#include "Bridge/Lhe/FromProducts.h"
#include "Bridge/Lhe/ToProducts.h"

namespace bt {

/// What the writers of LHE and LHEH5 read.
class LheInputs {
public:
  struct Config {
    bool allBosons = false;

    void describe(Schema& schema) {
      schema.field("all_bosons", allBosons,
                   "List the W or Z even in events in which Pythia 8 would then lose momentum");
    }
  };

  LheInputs(const Config& config, Ports& ports)
      : allBosons_{config.allBosons},
        particles_{ports.reads<Particles>("particles")},
        info_{ports.readsIfPresent<EventInfo>("info")},
        hard_{ports.readsIfPresent<HardInfo>("hard_info")},
        details_{ports.readsIfPresent<LheDetails>("lhe_details")} {}

  lhe::ProductView get(const Batch& batch) const {
    return {batch.eventNumbers(), batch.get(particles_), batch.get(info_),
            batch.get(hard_),     batch.get(details_),   allBosons_};
  }

private:
  bool allBosons_;
  Input<Particles> particles_;
  OptionalInput<EventInfo> info_;
  OptionalInput<HardInfo> hard_;
  OptionalInput<LheDetails> details_;
};

/// What the sources of LHE and LHEH5 write.
class LheOutputs {
public:
  explicit LheOutputs(Ports& ports)
      : particles_{ports.writes<Particles>("particles")},
        info_{ports.writes<EventInfo>("info")},
        hard_{ports.writes<HardInfo>("hard_info")},
        details_{ports.writes<LheDetails>("lhe_details")} {}

  void put(Batch& batch, lhe::Products products) const {
    batch.count("masses_from_energy", products.massesFromEnergy);
    batch.put(particles_, std::move(products.particles));
    batch.put(info_, std::move(products.info));
    batch.put(hard_, std::move(products.hard));
    batch.put(details_, std::move(products.details));
  }

private:
  Output<Particles> particles_;
  Output<EventInfo> info_;
  Output<HardInfo> hard_;
  Output<LheDetails> details_;
};

}  // namespace bt
