#include "Bridge/Framework/Plugin.h"

#include "Bridge/ClusterJson/ClusterKeys.h"
#include "Bridge/ModelJson/ModelSetup.h"
#include "Bridge/ParticleJson/ParticleSetup.h"
#include "Core/Base/Names.h"
#include "Core/Decay/Decayer.h"
#include "Core/Resonance/ResonanceDecayer.h"

namespace bt {
namespace {

int codeOf(const Json& entry, const ParticleTable& table) {
  const std::string given = entry.isString() ? entry.asString() : entry.dump();
  std::vector<std::string> names;
  for (const Species& species : table.all()) {
    if (given == species.name || given == std::to_string(species.pdgId)) {
      return species.pdgId;
    }
    names.push_back(species.name);
  }
  entry.fail("stable: " + unknownName("particle", given, names));
}

class HadronDecays final : public Module {
public:
  struct Config {
    DecayConfig decays;
    std::vector<Json> stable;

    void describe(Schema& schema) {
      schema.field("max_ctau", decays.maxCTau, "A species decays if its mean c tau is shorter")
          .unit("mm")
          .atLeast(0);
      schema.field("stable", stable,
                   "Names or PDG codes of species that do not decay, nor do their antiparticles");
      schema.field("mixing", decays.mixing, "Whether neutral mesons oscillate");
      schema.field("matrix_elements", decays.matrixElements, "If false, every decay is flat in phase space");
      schema.object("clusters", "The cluster model for partonic modes",
                    [this](Schema& keys) { describeClusters(keys, decays.clusters); });
    }

    DecayConfig resolve(const ParticleTable& table) const {
      DecayConfig config = decays;
      for (const Json& entry : stable) {
        config.stable.push_back(codeOf(entry, table));
      }
      return config;
    }
  };

  HadronDecays(const Config& config, Ports& ports, Setup& setup)
      : decayer_{config.resolve(setup.get<ParticleSetup>().table()), setup.get<ParticleSetup>().table()},
        before_{ports.reads<Particles>("particles")},
        after_{ports.writes<Particles>("particles")} {}

  void process(Batch& batch) const override {
    DecayedEvents made = decayer_.decay(batch.queue(), batch.get(before_),
                                        moduleKey(batch.seed(), batch.label()), batch.eventNumbers());
    batch.count("decays", made.decays);
    batch.count("partonic", made.partonic);
    batch.count("redraws", made.redraws);
    batch.count("abandoned", made.abandoned);
    batch.count("undecayed", made.undecayed);
    if (made.abandoned > 0) {
      batch.warn("a mode's partons gave no hadrons, so another mode was drawn", made.abandoned);
    }
    if (made.undecayed > 0) {
      batch.warn("an unstable particle was left final, since no mode was open at its mass", made.undecayed);
    }
    if (made.unknown > 0) {
      batch.warn("a final particle was left alone, since the particle table lacks its species", made.unknown);
    }
    batch.put(after_, std::move(made.particles));
  }

private:
  Decayer decayer_;
  Input<Particles> before_;
  Output<Particles> after_;
};

class ResonanceDecays final : public Module {
public:
  struct Config : ResonanceConfig {
    void describe(Schema& schema) {
      schema.field("w_plus", wPlus, "The modes of a W+, also from a top; all if none is named")
          .choices(wModeNames());
      schema.field("w_minus", wMinus, "The same for a W-").choices(wModeNames());
      schema.field("z", z, "The same for a Z").choices(zModeNames());
      schema.field("charm_mass", charmMass, "Of the charm quarks that it makes").unit("GeV").range(0, 20);
      schema.field("bottom_mass", bottomMass, "Of the bottom quarks that it makes").unit("GeV").range(0, 20);
    }
  };

  ResonanceDecays(const Config& config, Ports& ports, Setup& setup)
      : decayer_{config, setup.get<ModelSetup>().model, setup.get<ParticleSetup>().table()},
        before_{ports.reads<Particles>("particles")},
        after_{ports.writes<Particles>("particles")} {
    if (decayer_.forcesModes()) {
      info_ = ports.reads<EventInfo>("info");
      weighed_ = ports.writes<EventInfo>("info");
    }
  }

  void process(Batch& batch) const override {
    const Particles& events = batch.get(before_);
    ResonanceEvents made =
        decayer_.decay(batch.queue(), events, moduleKey(batch.seed(), batch.label()), batch.eventNumbers());
    batch.count("tops", made.tops);
    batch.count("bosons", made.bosons);
    batch.warn("a charged lepton stayed massless, since its vertex has too little energy",
               made.masslessLeptons);
    batch.warn("only tops, W and Z bosons are decayed here; bring a file with the Higgs boson's decay in it",
               made.higgsBosons);
    batch.put(after_, std::move(made.particles));
    if (decayer_.forcesModes()) {
      batch.put(weighed_, decayer_.weigh(batch.queue(), events, batch.get(info_)));
    }
  }

private:
  ResonanceDecayer decayer_;
  Input<Particles> before_;
  Output<Particles> after_;
  Input<EventInfo> info_;
  Output<EventInfo> weighed_;
};

}  // namespace
}  // namespace bt

BUNCHTRAIN_PLUGIN(registry) {
  registry.addSetup<bt::ParticleSetup>();
  registry.addSetup<bt::ModelSetup>();
  registry.addModule<bt::ResonanceDecays>("ResonanceDecays", "Decays top quarks, W and Z bosons");
  registry.addModule<bt::HadronDecays>("HadronDecays", "Decays unstable hadrons and leptons");
}
