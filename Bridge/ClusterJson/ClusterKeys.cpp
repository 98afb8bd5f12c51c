#include "Bridge/ClusterJson/ClusterKeys.h"

namespace bt {
namespace {

void describe(Schema& schema, ClusterConfig::Masses& masses) {
  schema.field("light", masses.light, "Of d and u quarks").unit("GeV").range(0.15, 1);
  schema.field("strange", masses.strange, "Of s quarks").unit("GeV").range(0.15, 1);
  schema.field("charm", masses.charm, "Of c quarks").unit("GeV").range(1, 1.85);
  schema.field("bottom", masses.bottom, "Of b quarks").unit("GeV").range(4, 5.25);
  schema.field("gluon", masses.gluon, "Of gluons").unit("GeV").range(0.3, 3);
}

void describe(Schema& schema, ClusterConfig::Family& family) {
  schema.field("max_mass", family.maxMass, "Clmax of the fission threshold").unit("GeV").above(0).atMost(100);
  schema.field("power", family.power, "Clpow of the fission threshold").range(0.25, 10);
  schema.field("split_power", family.splitPower, "PSplit: the higher, the heavier the products")
      .range(0.1, 3);
  schema
      .field("single_hadron_window", family.singleHadronWindow,
             "Range above the lightest pair over which the chance of a single hadron falls to 0")
      .unit("GeV")
      .range(0, 2);
  schema
      .field("leading_alignment", family.leadingAlignment,
             "k in exp(k cos theta) between a quark from the shower and its hadron")
      .range(0, 1000);
  schema
      .field("leading_baryons", family.leadingBaryons,
             "Factor on the diquark weight in the decay of a cluster with a quark from the shower")
      .range(0, 100);
}

void weight(Schema& schema, const char* key, double& value, const char* help) {
  schema.field(key, value, help).range(0, 100);
}

void describe(Schema& schema, ClusterConfig::StrangeWeights& weights) {
  schema.field("gluon", weights.gluon, "In gluon splitting").range(0, 2);
  schema.field("fission", weights.fission, "In cluster fission").range(0, 2);
  schema.field("decay", weights.decay, "In cluster decay").range(0, 2);
  schema.field("diquark", weights.diquark, "For each s quark in a diquark").range(0, 2);
}

void describe(Schema& schema, ClusterConfig::DiquarkWeights& weights) {
  schema.field("fission", weights.fission, "Of each diquark in fission, beside 1 for d or u").range(0, 1);
  weight(schema, "decay", weights.decay, "The odds that a cluster decays to baryons, where it can");
  weight(schema, "isoscalar", weights.isoscalar,
         "Of ud with isospin 0, beside 1 for each state of isospin 1");
}

void describe(Schema& schema, ClusterConfig::HadronWeights& weights) {
  weight(schema, "eta", weights.eta, "The eta");
  weight(schema, "eta_prime", weights.etaPrime, "The eta'");
  weight(schema, "vector", weights.vector, "Light vector mesons");
  weight(schema, "phi", weights.phi, "The phi, on top of that");
  weight(schema, "light_scalar", weights.lightScalar, "f0(980) and a0(980)");
  weight(schema, "p_wave", weights.pWave, "Light P-wave mesons of spin 0 and 1");
  weight(schema, "tensor", weights.tensor, "Light P-wave mesons of spin 2");
  weight(schema, "excited", weights.excited, "Radial and higher orbital excitations of mesons");
  weight(schema, "heavy_vector", weights.heavyVector, "Vector mesons with charm or bottom");
  weight(schema, "heavy_p_wave", weights.heavyPWave, "P-wave mesons with charm or bottom");
  weight(schema, "lambda", weights.lambda, "The Lambda");
  weight(schema, "singlet", weights.singlet, "Lambda(1405) and Lambda(1520)");
  weight(schema, "decuplet", weights.decuplet, "Light baryons of spin 3/2");
  schema.field("mass_slope", weights.massSlope, "b in a factor exp(-b mass / GeV) for every hadron")
      .range(0, 8);
}

template <class Part>
void nested(Schema& schema, const char* key, Part& part, const char* help) {
  schema.object(key, help, [&part](Schema& keys) { describe(keys, part); });
}

}  // namespace

void describeClusters(Schema& schema, ClusterConfig& config) {
  nested(schema, "masses", config.masses, "Constituent masses");
  nested(schema, "light", config.light, "Clusters without charm or bottom");
  nested(schema, "charm", config.charm, "Clusters whose heaviest quark is charm");
  nested(schema, "bottom", config.bottom, "Clusters with bottom");
  nested(schema, "strange_weights", config.strangeWeights,
         "Of s quarks from the vacuum, beside 1 for d or u");
  nested(schema, "diquark_weights", config.diquarkWeights, "Of diquarks from the vacuum");
  nested(schema, "hadron_weights", config.hadronWeights, "Factors on the spin counting of hadrons");
  schema.field("colour_reconnection", config.colourReconnection, "Whether clusters swap ends to get lighter");
  schema.field("reconnection_probability", config.reconnectionProbability, "That a cluster tries to")
      .range(0, 1);
  schema.field("leading_direction", config.leadingDirection, "Whether leading_alignment applies");
  schema.field("baryon_weights", config.baryonWeights, "Whether the singlet and decuplet weights apply");
  schema.field("baryon_isospin", config.baryonIsospin, "Whether Clebsch-Gordan coefficients weigh baryons");
  schema.choice("single_hadron", config.lightestSingleHadron, {{"near", false}, {"lightest", true}},
                "Which hadron a light cluster becomes");
  schema.field("fission_pt", config.fissionPt, "Root mean square transverse momentum in fission")
      .unit("GeV")
      .range(0, 10);
  schema.field("alignment", config.alignment, "k in exp(k cos theta) for the decay of other clusters")
      .range(0, 1000);
  schema.field("eta_mixing_angle", config.etaMixingAngle, "Between the pseudoscalar octet and singlet")
      .unit("rad")
      .range(-0.9, 0.6);
  schema.check([&config] { check(config); });
}

}  // namespace bt
