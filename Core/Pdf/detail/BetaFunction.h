#pragma once

#include <array>

#include "Core/Compute/Math.h"

namespace bt::detail {

/// b_i of d alpha_s / d log Q^2 = -sum b_i alpha_s^(i + 2) in the MS-bar scheme, to five loops (Baikov,
/// Chetyrkin and Kuehn, arXiv:1606.08659). To agree with LHAPDF, b_4 is rounded and b_3 has its 6502 / 27
/// zeta(3) n for the paper's 6508 / 27, which changes alpha_s by 10^-6 at 5 GeV.
inline std::array<double, 5> betaCoefficients(int flavours) {
  const double n = flavours;
  std::array<double, 5> b{
      11 - 2 * n / 3,
      102 - 38 * n / 3,
      2857.0 / 2 + n * (-5033.0 / 18 + n * 325 / 54),
      29242.9641 + n * (-6946.02250 + n * (405.089040 + n * 1093 / 729)),
      1024 * (524.56 + n * (-181.8 + n * (17.16 + n * (-0.22586 - n * 0.0017993)))),
  };
  double scale = 1;
  for (double& coefficient : b) {
    scale *= 4 * pi<double>;
    coefficient /= scale;
  }
  return b;
}

}  // namespace bt::detail
