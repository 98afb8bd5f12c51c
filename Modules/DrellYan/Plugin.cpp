#include "Bridge/Framework/Plugin.h"
#include "Bridge/ModelJson/ModelSetup.h"
#include "Bridge/PdfJson/PdfKeys.h"
#include "Core/DrellYan/DrellYan.h"

namespace bt {
namespace {

class DrellYanModule final : public Source {
public:
  struct Config : DrellYanConfig {
    PdfKeys densities;

    void describe(Schema& schema) {
      schema.field("sqrt_s", sqrtS, "Energy of the collision").unit("GeV").above(0).atMost(1e6);
      schema.choice("order", nlo, {{"lo", false}, {"nlo", true}}, "nlo is matched to DipoleShower");
      schema.choice("lepton", lepton, {{"e", 11}, {"mu", 13}, {"tau", 15}}, "Flavour of the pair");
      schema.field("min_mass", minMass, "Of the pair").unit("GeV").above(0);
      schema.field("max_mass", maxMass, "Of the pair").unit("GeV").above(0);
      schema.field("scale", scale, "Fixes both scales, which otherwise are the pair's mass")
          .unit("GeV")
          .range(1, 1e6);
      schema.field("renormalisation_factor", renormalisationFactor, "On that scale").range(0.01, 100);
      schema.field("factorisation_factor", factorisationFactor, "On that scale").range(0.01, 100);
      densities.describe(schema);
      schema.check([this] { check(*this); });
    }

    DrellYanConfig completed(const StandardModel& inputs) const {
      DrellYanConfig whole{static_cast<const DrellYanConfig&>(*this)};
      whole.model = inputs;
      whole.pdfId = densities.set->lhapdfId(densities.set->defaultMember());
      return whole;
    }
  };

  DrellYanModule(const Config& config, Ports& ports, Setup& setup)
      : generator_{config.completed(setup.get<ModelSetup>().model),
                   std::make_shared<const Pdf>(*config.densities.grid)},
        particles_{ports.writes<Particles>("particles")},
        info_{ports.writes<EventInfo>("info")},
        hardInfo_{ports.writes<HardInfo>("hard_info")} {}

  int batchSize(Backend backend) const override { return backend == Backend::cuda ? 1 << 15 : 256; }

  void process(Batch& batch) const override {
    DrellYanEvents made =
        generator_.generate(batch.queue(), moduleKey(batch.seed(), batch.label()), batch.eventNumbers());
    batch.count("real_emissions", made.realEmissions);
    batch.count("negative_weights", made.negativeWeights);
    batch.count("overweights", made.overweights);
    batch.put(particles_, std::move(made.particles));
    batch.put(info_, std::move(made.info));
    batch.put(hardInfo_, std::move(made.hardInfo));
  }

  void summarise(Json& results) const override {
    const DrellYanCrossSection crossSection = generator_.crossSection();
    results["cross_section_pb"] = crossSection.total;
    results["error_pb"] = crossSection.error;
    results["born_cross_section_pb"] = crossSection.born;
    results["real_cross_section_pb"] = crossSection.real;
  }

private:
  DrellYan generator_;
  Output<Particles> particles_;
  Output<EventInfo> info_;
  Output<HardInfo> hardInfo_;
};

}  // namespace
}  // namespace bt

BUNCHTRAIN_PLUGIN(registry) {
  registry.addModule<bt::DrellYanModule>(
      "DrellYan", "Makes p p -> gamma*/Z -> l+ l- at leading or next-to-leading order");
}
