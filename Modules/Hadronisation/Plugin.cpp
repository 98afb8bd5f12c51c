#include "Bridge/Framework/Plugin.h"
#include "Bridge/ClusterJson/ClusterKeys.h"
#include "Bridge/Lhapdf/PdfSet.h"
#include "Bridge/ParticleJson/ParticleSetup.h"
#include "Core/Hadronisation/Hadroniser.h"
#include "Core/Pdf/Pdf.h"
#include "Core/Remnant/RemnantMaker.h"

namespace bt {
namespace {

class BeamRemnants final : public Module {
public:
  struct Config : RemnantConfig {
    void describe(Schema& schema) {
      schema.field("primordial_kt", primordialKt, "Root mean square kT of the parton that leaves each beam")
          .unit("GeV")
          .range(0, 20);
      schema
          .field("remnant_kt", remnantKt, "The same of a remnant's partons, about their share of the recoil")
          .unit("GeV")
          .range(0, 20);
    }
  };

  BeamRemnants(const Config& config, Ports& ports)
      : maker_{config, Pdf{PdfSet{defaultPdfSet}.read(0)}},
        before_{ports.reads<Particles>("particles")},
        after_{ports.writes<Particles>("particles")} {}

  /// The hadrons of many more proton collisions would not stay in a core's cache.
  int batchSize(Backend backend) const override { return backend == Backend::cuda ? 8192 : 256; }

  void process(Batch& batch) const override {
    EventsWithRemnants made = maker_.add(batch.queue(), batch.get(before_),
                                         moduleKey(batch.seed(), batch.label()), batch.eventNumbers());
    batch.count("retries", made.retries);
    batch.count("shifted", made.shifted);
    batch.put(after_, std::move(made.particles));
  }

private:
  RemnantMaker maker_;
  Input<Particles> before_;
  Output<Particles> after_;
};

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
  registry.addModule<bt::BeamRemnants>("BeamRemnants",
                                       "Adds what is left of proton beams, and primordial kT");
  registry.addModule<bt::ClusterHadroniser>("ClusterHadroniser",
                                            "Turns partons into hadrons by the cluster model");
}
