#include "Bridge/ClusterJson/ClusterKeys.h"
#include "Bridge/Framework/Plugin.h"
#include "Bridge/ParticleJson/ParticleSetup.h"
#include "Core/Hadronisation/Hadroniser.h"

namespace bt {
namespace {

class ClusterHadroniser final : public Module {
public:
  struct Config : ClusterConfig {
    void describe(Schema& schema) { describeClusters(schema, *this); }
  };

  ClusterHadroniser(const Config& config, Ports& ports, Setup& setup)
      : hadroniser_{config, setup.get<ParticleSetup>().table()},
        partons_{ports.reads<Particles>("particles")},
        hadrons_{ports.writes<Particles>("particles")} {}

  void process(Batch& batch) const override {
    HadronisedEvents made = hadroniser_.hadronise(
        batch.queue(), batch.get(partons_), moduleKey(batch.seed(), batch.label()), batch.eventNumbers());
    batch.count("clusters", made.clusters);
    batch.count("single_hadrons", made.singleHadrons);
    batch.count("retries", made.retries);
    batch.put(hadrons_, std::move(made.particles));
  }

private:
  Hadroniser hadroniser_;
  Input<Particles> partons_;
  Output<Particles> hadrons_;
};

}  // namespace
}  // namespace bt

BUNCHTRAIN_PLUGIN(registry) {
  registry.addSetup<bt::ParticleSetup>();
  registry.addModule<bt::ClusterHadroniser>("ClusterHadroniser",
                                            "Turns partons into hadrons by the cluster model");
}
