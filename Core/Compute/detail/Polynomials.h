#pragma once

// Written by fit_polynomials.py.

#include "Core/Compute/Lane.h"

namespace bt::detail {

/// lowest + x (next + x (...)).
template <RealLane Real, class... Higher>
BT_KERNEL Real horner([[maybe_unused]] Real x, ElementOf<Real> lowest, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return lowest;
  } else {
    return fma(horner(x, higher...), x, Real{lowest});
  }
}

/// sin x = x + x^3 sinTail(x^2), for |x| <= pi / 4.
template <RealLane Real>
BT_KERNEL Real sinTail(Real z) {
  if constexpr (std::is_same_v<ElementOf<Real>, float>) {
    return horner(z, -0.166666642F, 0.00833274238F, -0.000195866058F);
  } else {
    return horner(z, -0.16666666666666666, 0.008333333333330887, -0.0001984126983666588,
                  2.755731605459391e-06, -2.5051121875169608e-08, 1.5917412836707387e-10);
  }
}

/// cos x = 1 - x^2 / 2 + x^4 cosTail(x^2), for |x| <= pi / 4.
template <RealLane Real>
BT_KERNEL Real cosTail(Real z) {
  if constexpr (std::is_same_v<ElementOf<Real>, float>) {
    return horner(z, 0.0416666642F, -0.00138882967F, 2.45466545e-05F);
  } else {
    return horner(z, 0.041666666666666664, -0.0013888888888887359, 2.48015872987077e-05,
                  -2.755731724172776e-07, 2.0876140031390975e-09, -1.138218421447753e-11);
  }
}

/// atan x = x + x^3 atanTail(x^2), for |x| <= 1.
template <RealLane Real>
BT_KERNEL Real atanTail(Real z) {
  if constexpr (std::is_same_v<ElementOf<Real>, float>) {
    return horner(z, -0.333333313F, 0.199997395F, -0.142785683F, 0.110337645F, -0.0865688026F, 0.0625016913F,
                  -0.0358715393F, 0.0135077713F, -0.00238699722F);
  } else {
    return horner(z, -0.3333333333333333, 0.19999999999999554, -0.14285714285648404, 0.11111111107234799,
                  -0.09090908969557403, 0.07692305354678655, -0.06666636435777692, 0.05882074956371294,
                  -0.05261265735709454, 0.04752086773576656, -0.04308119655330471, 0.03872640214042632,
                  -0.033750132001619734, 0.027567942297344675, -0.020238706986393514, 0.012756172907694296,
                  -0.006575683344151698, 0.0026229778919060888, -0.000751847252697382, 0.0001368724853148122,
                  -1.1832505417555692e-05);
  }
}

/// 2 atanh x = 2 x + 2 x^3 / 3 + x^5 atanhTail(x^2), for |x| <= 3 - 2 sqrt 2.
template <RealLane Real>
BT_KERNEL Real atanhTail(Real z) {
  if constexpr (std::is_same_v<ElementOf<Real>, float>) {
    return horner(z, 0.400000155F, 0.285621971F, 0.230499640F);
  } else {
    return horner(z, 0.4000000000000003, 0.2857142857133739, 0.2222222227161022, 0.18181808164729227,
                  0.15385580823628317, 0.1328575731452747, 0.12916088513173332);
  }
}

/// exp x = 1 + x + x^2 expTail(x), for |x| <= ln 2 / 2.
template <RealLane Real>
BT_KERNEL Real expTail(Real z) {
  if constexpr (std::is_same_v<ElementOf<Real>, float>) {
    return horner(z, 0.500000000F, 0.166665763F, 0.0416665524F, 0.00836324692F, 0.00139262679F);
  } else {
    return horner(z, 0.5, 0.1666666666666667, 0.04166666666666667, 0.00833333333332607, 0.0013888888888883703,
                  0.00019841269875048905, 2.480158732571076e-05, 2.755725511097889e-06, 2.755727343657049e-07,
                  2.510533724466521e-08, 2.091477283224809e-09);
  }
}

}  // namespace bt::detail
