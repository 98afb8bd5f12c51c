// The stored name and unit of every column. Files depend on these; docs/formats.md lists them.

#include "Core/Transport/Products.h"

namespace bt {

void Escapes::describe(Layout& layout) {
  layout.column("pdg_id", pdgId);
  layout.column("primary", primary);
  layout.column("energy", energy, "GeV");
  layout.column("direction_x", directionX);
  layout.column("direction_y", directionY);
  layout.column("direction_z", directionZ);
  layout.column("x", x, "mm");
  layout.column("y", y, "mm");
  layout.column("z", z, "mm");
  layout.column("time", time, "ns");
}

void EnergySums::describe(Layout& layout) {
  layout.column("injected", injected, "GeV");
  layout.column("deposited", deposited, "GeV");
  layout.column("escaped", escaped, "GeV");
  layout.column("abandoned", abandoned, "GeV");
  layout.column("tracks", tracks);
  layout.column("lepton_steps", leptonSteps);
  layout.column("photon_steps", photonSteps);
  layout.column("loopers", loopers);
  layout.column("stuck", stuck);
  layout.column("outside", outside);
  layout.list("materials", materialOffsets);
  layout.column("energy", materialEnergy, "GeV");
  layout.list("layers", layerOffsets);
  layout.column("group", layerGroup);
  layout.column("number", layerNumber);
  layout.column("energy", layerEnergy, "GeV");
  layout.list("profiles", profileOffsets);
  layout.column("depth", depthEnergy, "GeV");
  layout.column("radius", radiusEnergy, "GeV");
  layout.names("material", materialNames);
  layout.names("group", groupNames);
}

}  // namespace bt
