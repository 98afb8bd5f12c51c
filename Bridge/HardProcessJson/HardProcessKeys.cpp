#include "Bridge/HardProcessJson/HardProcessKeys.h"

#include <algorithm>
#include <cctype>

#include "Core/Base/Error.h"

namespace bt {
namespace {

constexpr double highestEnergy = 1e6;

void describeCuts(Schema& schema, PartonCuts& cuts) {
  const auto energy = [&](const char* key, double& value, const char* help) {
    schema.field(key, value, help).unit("GeV").range(0, highestEnergy);
  };
  const auto rapidity = [&](const char* key, double& value, const char* help) {
    schema.field(key, value, help).above(0).atMost(PartonCuts::anyRapidity);
  };
  energy("min_jet_pt", cuts.jetPt, "Least pT of each massless parton");
  rapidity("max_jet_rapidity", cuts.jetRapidity, "Largest |y| of each massless parton; 100 for any");
  schema.field("min_jet_delta_r", cuts.jetDeltaR, "Least delta R between two of them").range(0, 20);
  energy("min_jet_pair_mass", cuts.jetPairMass, "Least mass of two of them");
  energy("min_lepton_pt", cuts.leptonPt, "Least pT of each charged lepton");
  rapidity("max_lepton_rapidity", cuts.leptonRapidity, "Largest |y| of each charged lepton");
  schema
      .field("min_lepton_jet_delta_r", cuts.leptonJetDeltaR,
             "Least delta R between a charged lepton and a jet")
      .range(0, 20);
  energy("min_lepton_pair_mass", cuts.leptonPairMassMin, "Least mass of two charged leptons");
  energy("max_lepton_pair_mass", cuts.leptonPairMassMax, "Largest mass of two charged leptons");
  energy("min_missing_pt", cuts.missingPt, "Least pT of the neutrinos together, if there are any");
  energy("min_top_pt", cuts.topPt, "Least pT of each top");
  rapidity("max_top_rapidity", cuts.topRapidity, "Largest |y| of each top");
}

void describeBias(Schema& schema, Bias& bias) {
  using Variable = Bias::Variable;
  schema.choice("variable", bias.variable,
                {{"none", Variable::none},
                 {"leading_jet_pt", Variable::leadingJetPt},
                 {"ht", Variable::ht},
                 {"mass", Variable::mass}},
                "ht is the sum of transverse masses, and mass that of the final state");
  schema.field("power", bias.power, "Of 1 + variable / reference").range(-10, 10);
  schema.field("reference", bias.reference, "Where the bias sets in").unit("GeV").range(1, highestEnergy);
}

void describeAdaptation(Schema& schema, AdaptationConfig& config) {
  constexpr double most = 1e12;
  schema.field("training_trials", config.trainingTrials, "That shape the grids; 0 to suit the process")
      .range(0, most);
  schema
      .field("precision", config.precision,
             "Relative error to reach, of the biased integral if there is a bias")
      .range(1e-5, 1);
  schema.field("max_trials", config.mostTrials, "After which the integration stops; 0 to suit the process")
      .range(0, most);
  schema.field("overweight_share", config.overweightShare, "Of the cross section, above the maximum weight")
      .range(0, 0.5);
}

}  // namespace

void HardProcessKeys::describeSettings(Schema& schema) {
  schema.field("process", integrand.process, "Such as 'p p > e+ e- j j'");
  schema.field("flavours", integrand.flavours, "How many quark flavours p and j hold").range(1, 5);
  schema.field("sqrt_s", integrand.sqrtS, "Energy of the collision").unit("GeV").range(1, highestEnergy);
  pdf.describeChecksum(schema);
  schema.field("scale", scale_, "Both scales: an energy, or ht_prime/2, ht/2 or mass");
  schema.field("renormalisation_factor", integrand.scale.renormalisationFactor, "On that scale")
      .range(0.01, 100);
  schema.field("factorisation_factor", integrand.scale.factorisationFactor, "On that scale").range(0.01, 100);
  schema.object("cuts", "On the final particles",
                [this](Schema& cuts) { describeCuts(cuts, integrand.cuts); });
  schema.object("bias", "Makes more events in a tail, with smaller weights",
                [this](Schema& bias) { describeBias(bias, integrand.bias); });
  schema.choice(
      "helicities", integrand.helicities,
      {{"auto", HelicityMode::automatic}, {"sum", HelicityMode::summed}, {"sample", HelicityMode::sampled}},
      "auto samples them where that should be faster");
  schema.object("adaptation", "How long the set-up works",
                [this](Schema& keys) { describeAdaptation(keys, adaptation); });
}

void HardProcessKeys::describe(Schema& schema) {
  describeSettings(schema);
  pdf.describeName(schema);
  schema.field("unweighted", unweighted, "If false, every trial that passes the cuts is an event");
  schema.field("scale_variations", scaleVariations, "A further weight for each pair of factors [mu_R, mu_F]")
      .range(0.01, 100);
  schema.field("pdf_variations", pdfVariations, "A further weight for each of these members").atLeast(0);
  schema.field("all_pdf_variations", allPdfVariations, "A further weight for every member");
  schema.field("load_state", loadState, "A saved state, in place of the adaptation");
  schema.field("save_state", saveState, "Where to save the adapted state");
  schema.check([this] {
    readScale();
    if (hasHadronBeams(integrand)) {
      pdf.read();
    } else if (allPdfVariations || !pdfVariations.empty()) {
      throw InputError("lepton beams have no parton densities to vary");
    } else {
      pdf.clearChecksum();
    }
  });
}

void HardProcessKeys::readScale() {
  using Kind = ScaleChoice::Kind;
  ScaleChoice& scale = integrand.scale;
  const bool isName = scale_.isString() && !scale_.asString().empty() &&
                      std::isalpha(static_cast<unsigned char>(scale_.asString().front())) != 0;
  Schema schema;
  scale.kind = Kind::fixed;
  if (isName) {
    schema.choice("scale", scale.kind,
                  {{"ht_prime/2", Kind::halfHtPrime}, {"ht/2", Kind::halfHt}, {"mass", Kind::mass}}, "");
  } else {
    schema.field("scale", scale.value, "").unit("GeV").range(1, highestEnergy);
  }
  schema.read(Json::object({{"scale", scale_}}));
  scale_ = schema.write().at("scale");
}

Json HardProcessKeys::settings() const {
  HardProcessKeys copy = *this;
  copy.integrand.process = parseProcess(integrand.process, integrand.flavours).name;
  Schema schema;
  copy.describeSettings(schema);
  return schema.write();
}

}  // namespace bt
