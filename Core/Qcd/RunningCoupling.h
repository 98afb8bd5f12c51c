#pragma once

#include <array>

#include "Core/Qcd/Constants.h"

namespace bt {

struct CouplingConfig {
  double alphaS = 0.118;  ///< MS-bar, at the Z mass
  int loops = 2;          ///< 0 for a coupling that does not run
  double charmThreshold = qcd::charmMass;
  double bottomThreshold = qcd::bottomMass;
  double topThreshold = 173;
  double largest = 1;  ///< the coupling stays at this value from where it reaches it, so it has no pole
};

/// The strong coupling: the exact solution of its one- or two-loop equation, continuous at the thresholds.
/// For the host; kernels read tables made from it.
class RunningCoupling {
public:
  /// Throws InputError for thresholds out of order or a coupling that is not between 0 and `largest`.
  explicit RunningCoupling(const CouplingConfig& config);

  /// MS-bar, at a scale in GeV.
  double at(double scale) const;

  /// In the scheme of Catani, Marchesini and Webber, which takes in the two-loop soft-gluon term.
  double cmwAt(double scale) const;

  int flavoursAt(double scale) const;

private:
  /// A known value in the range of one number of flavours.
  struct Anchor {
    double scale, alphaS;
  };

  double runFrom(const Anchor& anchor, int flavours, double scale) const;

  CouplingConfig config_;
  std::array<Anchor, 4> anchors_{};  ///< for 3 to 6 flavours
};

}  // namespace bt
