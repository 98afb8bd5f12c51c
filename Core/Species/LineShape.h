#pragma once

#include "Core/Compute/Math.h"

namespace bt {

/// A mass between `lowest` and `highest` from a non-relativistic Breit-Wigner line, whose width is not 0.
template <RealLane Real>
BT_KERNEL Real breitWignerMass(Real pole, Real width, Real lowest, Real highest, Real uniform) {
  const Real half = width * ElementOf<Real>{0.5};
  const Real from = atan2(lowest - pole, half);
  const SinCos<Real> angle = sinCos(fma(uniform, atan2(highest - pole, half) - from, from));
  return clamp(fma(half, angle.sin / angle.cos, pole), lowest, highest);
}

}  // namespace bt
