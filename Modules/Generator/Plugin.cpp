#include "Bridge/Framework/Plugin.h"
#include "Core/Generator/Annihilation.h"

namespace bt {
namespace {

class AnnihilationModule final : public Source {
public:
  struct Config : AnnihilationConfig {
    void describe(Schema& schema) {
      schema.field("sqrt_s", sqrtS, "Energy of the collision").unit("GeV").above(0).atMost(1e6);
      schema.choice("order", order, {{"lo", Order::lo}, {"nlo", Order::nlo}, {"fixed_nlo", Order::fixedNlo}},
                    "nlo is matched to DipoleShower; fixed_nlo has weighted events and counter-events");
      schema.field("quarks", flavours, "Their PDG codes; those that are closed are left out").range(1, 5);
      schema.field("alpha_s", alphaS, "Strong coupling at the Z mass").above(0).atMost(0.2);
      schema.field("renormalisation_factor", scaleFactor, "Renormalisation scale over sqrt_s").range(0.1, 10);
      schema.field("charm_mass", charmMass, "Pole mass; may be 0").unit("GeV").range(0, 1e3);
      schema.field("bottom_mass", bottomMass, "Pole mass; may be 0").unit("GeV").range(0, 1e3);
      schema.field("alpha_em", alphaEm, "Electromagnetic coupling at sqrt_s").range(1e-4, 1);
      schema.field("sin2_theta_w", sin2ThetaW, "Effective weak mixing angle").range(0.01, 0.99);
      schema.field("z_mass", zMass, "Mass of the Z; this module does not read setup.model")
          .unit("GeV")
          .range(1, 1e9);
      schema.field("z_width", zWidth, "Width of the Z").unit("GeV").range(1e-6, 1e6);
      schema.check([this] { check(*this); });
    }
  };

  AnnihilationModule(const Config& config, Ports& ports)
      : generator_{config},
        sqrtS_{config.sqrtS},
        particles_{ports.writes<Particles>("particles")},
        info_{ports.writes<EventInfo>("info")} {}

  /// Later stages make more particles of an event as the energy grows.
  int batchSize(Backend backend) const override {
    if (backend != Backend::cuda) {
      return 256;
    }
    return sqrtS_ <= 500 ? 1 << 17 : sqrtS_ <= 2e4 ? 1 << 14 : 1 << 11;
  }

  void process(Batch& batch) const override {
    HardEvents made =
        generator_.generate(batch.queue(), moduleKey(batch.seed(), batch.label()), batch.eventNumbers());
    batch.count("real_emissions", made.realEmissions);
    batch.count("negative_weights", made.negativeWeights);
    batch.count("overweights", made.overweights);
    batch.put(particles_, std::move(made.particles));
    batch.put(info_, std::move(made.info));
  }

  void summarise(Json& results) const override {
    results["cross_section_pb"] = generator_.crossSection();
    results["error_pb"] = generator_.crossSectionError();
    results["born_cross_section_pb"] = generator_.bornCrossSection();
    results["alpha_s"] = generator_.alphaS();
  }

private:
  Annihilation generator_;
  double sqrtS_;
  Output<Particles> particles_;
  Output<EventInfo> info_;
};

}  // namespace
}  // namespace bt

BUNCHTRAIN_PLUGIN(registry) {
  registry.addModule<bt::AnnihilationModule>("Annihilation",
                                             "Makes e+ e- -> q qbar at leading or next-to-leading order");
}
