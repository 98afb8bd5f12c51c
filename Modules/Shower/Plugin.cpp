#include "Bridge/Framework/Plugin.h"
#include "Bridge/ParticleJson/ParticleSetup.h"
#include "Bridge/PdfJson/PdfKeys.h"
#include "Core/Base/Error.h"
#include "Core/Data/HardInfo.h"
#include "Core/Pdf/Pdf.h"
#include "Core/Shower/DipoleShower.h"

namespace bt {
namespace {

class ShowerModule final : public Module {
public:
  struct Config : ShowerConfig {
    PdfKeys densities;
    std::optional<int> emissionLimit;

    void describe(Schema& schema) {
      schema.field("alpha_s", coupling.alphaS, "Strong coupling at the Z mass").range(1e-6, 1);
      schema.field("loops", coupling.loops, "Order of its running; 0 keeps it fixed").range(0, 2);
      schema.field("cmw", cmw, "Take the coupling to the CMW scheme");
      schema.field("max_alpha_s", coupling.largest, "The coupling stays at this value once it reaches it")
          .above(0)
          .atMost(3);
      schema.field("charm_threshold", coupling.charmThreshold, "Scale from which it runs with four flavours")
          .unit("GeV")
          .above(0);
      schema.field("bottom_threshold", coupling.bottomThreshold, "Scale from which it runs with five")
          .unit("GeV")
          .above(0);
      schema.field("renormalisation_factor", scaleFactor, "Renormalisation scale over pT").range(0.1, 10);
      schema.field("start_factor", startFactor, "On the scale at which the hard process starts the shower")
          .range(0.1, 1e6);
      schema.field("cutoff", cutoff, "Lowest pT of an emission").unit("GeV").range(0.2, 1e4);
      schema.choice("evolution", evolution, {{"pt", Evolution::pt}, {"soft_pt", Evolution::softPt}},
                    "pT^2 of q -> q g goes as z (1 - z), or as 1 - z alone");
      schema.choice("pair_scale", pairScale, {{"pt", PairScale::pt}, {"mass", PairScale::mass}},
                    "Scale of the coupling in g -> q qbar");
      schema.field("pair_damping", pairDamping, "Suppress quark pairs that take much of their dipole's mass");
      schema.field("pair_flavours", pairFlavours, "How many flavours gluons split into").range(0, 5);
      schema.field("charm_mass", charmMass, "Of the charm quarks that gluons make; may be 0")
          .unit("GeV")
          .range(0, 1e3);
      schema.field("bottom_mass", bottomMass, "Of the bottom quarks that gluons make; may be 0")
          .unit("GeV")
          .range(0, 1e3);
      schema
          .field("max_emissions", emissionLimit, "For studies: a production or a decay stops after this many")
          .atLeast(0);
      schema
          .field("variations", variations, "Factors on the renormalisation scale, each for a further weight")
          .range(0.1, 10);
      schema.field("variation_cutoff", variationCutoff, "They leave the coupling as it is below this scale")
          .unit("GeV")
          .range(0, 1e4);
      densities.describe(schema);
      schema.check([this] { check(*this); });
    }

    ShowerConfig completed(const ParticleTable& table) const {
      ShowerConfig whole{static_cast<const ShowerConfig&>(*this)};
      whole.maxEmissions = emissionLimit.value_or(maxEmissions);
      whole.pdf = std::make_shared<const Pdf>(*densities.grid);
      for (const Species& known : table.all()) {
        whole.species.push_back(known.pdgId);
      }
      return whole;
    }
  };

  ShowerModule(const Config& config, Ports& ports, Setup& setup)
      : shower_{config.completed(setup.get<ParticleSetup>().table())},
        pdfId_{config.densities.set->lhapdfId(config.densities.set->defaultMember())},
        partons_{ports.reads<Particles>("particles")},
        info_{ports.readsIfPresent<EventInfo>("info")},
        hardInfo_{ports.readsIfPresent<HardInfo>("hard_info")},
        showered_{ports.writes<Particles>("particles")} {
    if (!config.variations.empty()) {
      varied_ = ports.writes<EventInfo>("info");
    }
  }

  void process(Batch& batch) const override {
    ShoweredEvents made = shower_.shower(batch.queue(), batch.get(partons_), batch.get(info_),
                                         moduleKey(batch.seed(), batch.label()), batch.eventNumbers());
    batch.count("emissions", made.emissions);
    batch.warn("the beams are partons themselves, so their colour lines do not radiate", made.partonBeams);
    if (const HardInfo* hard = batch.get(hardInfo_)) {
      warnOfOtherDensities(batch, *hard);
    }
    batch.put(showered_, std::move(made.particles));
    if (made.info) {
      batch.put(varied_, std::move(*made.info));
    }
  }

private:
  void warnOfOtherDensities(Batch& batch, const HardInfo& hard) const {
    for (const int id : hard.pdfId.host()) {
      if (id > 0 && id != pdfId_) {
        batch.warn(concat("the hard process has other parton densities, LHAPDF's number ", id,
                          "; give the same to modules.", batch.label(), ".pdf"));
      }
    }
  }

  DipoleShower shower_;
  int pdfId_;
  Input<Particles> partons_;
  OptionalInput<EventInfo> info_;
  OptionalInput<HardInfo> hardInfo_;
  Output<Particles> showered_;
  Output<EventInfo> varied_;
};

}  // namespace
}  // namespace bt

BUNCHTRAIN_PLUGIN(registry) {
  registry.addSetup<bt::ParticleSetup>();
  registry.addModule<bt::ShowerModule>("DipoleShower",
                                       "Showers incoming and final partons with Catani-Seymour dipoles");
}
