#pragma once

namespace bt {

/// The inputs of tree-level amplitudes, in GeV. Widths are fixed, couplings are real, the CKM matrix is the
/// identity, and all fermions but the top are massless.
struct StandardModel {
  double inverseAlpha = 132.507;
  double fermiConstant = 1.16639e-5;
  double zMass = 91.188;
  double zWidth = 2.441404;
  double wWidth = 2.0476;
  double topMass = 173;
  double topWidth = 0;

  /// From alpha, G_F and the Z mass at tree level.
  double wMass() const;
  double sin2ThetaW() const;
  /// Of an external particle.
  double mass(int pdgId) const { return pdgId == 6 || pdgId == -6 ? topMass : 0; }
};

/// Throws InputError if the inputs give no real W mass.
void check(const StandardModel& model);

}  // namespace bt
