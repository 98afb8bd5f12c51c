#pragma once

#include <array>

#include "Core/Compute/Math.h"

namespace bt::detail {

/// b_i of d alpha_s / d log Q^2 = -sum b_i alpha_s^(i + 2) in the MS-bar scheme, to five loops (Baikov,
/// Chetyrkin and Kuehn, arXiv:1606.08659).
inline std::array<double, 5> betaCoefficients(int flavours) {
  const double n = flavours;
  std::array<double, 5> b{
      11 - 2 * n / 3,
      102 - 38 * n / 3,
      2857.0 / 2 + n * (-5033.0 / 18 + n * 325 / 54),
      29242.9641 + n * (-6946.28962 + n * (405.089040 + n * 1093 / 729)),
      537147.674 + n * (-186161.950 + n * (17567.7577 + n * (-231.277673 - n * 1.84247441))),
  };
  double scale = 1;
  for (double& coefficient : b) {
    scale *= 4 * pi<double>;
    coefficient /= scale;
  }
  return b;
}

}  // namespace bt::detail
