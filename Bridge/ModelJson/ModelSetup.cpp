#include "Bridge/ModelJson/ModelSetup.h"

namespace bt {

void ModelSetup::Config::describe(Schema& schema) {
  constexpr double heaviest = 1e6;
  schema.field("alpha_s", alphaS, "Strong coupling at the Z mass, for lepton beams and 'bunchtrain me'")
      .above(0)
      .atMost(1);
  schema.field("inverse_alpha", model.inverseAlpha, "1 / alpha, which does not run").atLeast(1);
  schema.field("fermi_constant", model.fermiConstant, "G_F in GeV^-2").above(0).atMost(1);
  schema.field("z_mass", model.zMass, "With alpha and G_F it fixes the W mass and the weak angle")
      .unit("GeV")
      .above(0)
      .atMost(heaviest);
  schema.field("z_width", model.zWidth, "Fixed width of the Z").unit("GeV").range(0, heaviest);
  schema.field("w_width", model.wWidth, "Fixed width of the W").unit("GeV").range(0, heaviest);
  schema.field("top_mass", model.topMass, "Mass of the top quark").unit("GeV").above(0).atMost(heaviest);
  schema.field("top_width", model.topWidth, "Fixed width in the top's propagators")
      .unit("GeV")
      .range(0, heaviest);
  schema.check([this] { check(model); });
}

}  // namespace bt
