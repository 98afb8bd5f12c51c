#include "Core/Reconstruction/Products.h"

namespace bt {

void V0s::describe(Layout& layout) {
  layout.column("positive", positive);
  layout.column("negative", negative);
  layout.column("x", x, "mm");
  layout.column("y", y, "mm");
  layout.column("z", z, "mm");
  layout.column("px", px, "GeV");
  layout.column("py", py, "GeV");
  layout.column("pz", pz, "GeV");
  layout.column("mass", mass, "GeV");
  layout.column("chi2", chi2);
  layout.column("flight_significance", flightSignificance);
}

void CaloClusters::describe(Layout& layout) {
  layout.column("energy", energy, "GeV");
  layout.column("eta", eta);
  layout.column("phi", phi, "rad");
  layout.column("particle", particle);
  layout.column("purity", purity);
}

}  // namespace bt
