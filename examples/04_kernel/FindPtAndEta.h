#pragma once

#include "Core/Compute/Items.h"
#include "Core/Compute/Math.h"

// Inside bt, the names of mathematical functions mean those for lanes, and never the C library's.
namespace bt::kinematics {

/// One item is one particle. One along the beam gets eta = 0.
struct FindPtAndEta {
  static constexpr KernelInfo info{"kinematics", "FindPtAndEta", Lanes::doubles};
  Span<const double> px, py, pz;
  Span<double> pt, eta;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Doubles<N> x = items.load(px);
    const Doubles<N> y = items.load(py);
    const Doubles<N> transverse = sqrt(fma(x, x, y * y));
    items.store(pt, transverse);
    items.store(eta, select(transverse > 0.0, asinh(items.load(pz) / transverse), 0.0));
  }
};

}  // namespace bt::kinematics
