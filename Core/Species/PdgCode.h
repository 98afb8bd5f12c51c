#pragma once

// What a code of the PDG's Monte Carlo numbering scheme says by itself.

#include "Core/Compute/Kernel.h"

namespace bt::pdg {

inline constexpr int down = 1, up = 2, strange = 3, charm = 4, bottom = 5, top = 6;
inline constexpr int electron = 11, gluon = 21, photon = 22, zBoson = 23, cluster = 81;

/// Never negative, also for the lowest int, which a damaged file may hold.
BT_KERNEL constexpr int magnitude(int code) {
  return code < 0 ? -(code < -INT32_MAX ? -INT32_MAX : code) : code;
}

/// Digit 0 is 2J + 1, digits 1 to 3 are the quarks, and 4 and 5 the orbital and radial excitation.
BT_KERNEL constexpr int digit(int code, int place) {
  int rest = magnitude(code);
  for (int i = 0; i < place; ++i) {
    rest /= 10;
  }
  return rest % 10;
}

BT_KERNEL constexpr bool isQuark(int code) {
  return code != 0 && magnitude(code) <= top;
}

BT_KERNEL constexpr bool isDiquark(int code) {
  return magnitude(code) > 1100 && magnitude(code) < 6000 && digit(code, 1) == 0 && digit(code, 2) != 0;
}

BT_KERNEL constexpr bool isParton(int code) {
  return isQuark(code) || code == gluon || isDiquark(code);
}

/// A quark or an anti-diquark: it carries a colour and no anticolour.
BT_KERNEL constexpr bool isTriplet(int code) {
  return code > 0 ? isQuark(code) : isDiquark(code);
}

BT_KERNEL constexpr bool isLepton(int code) {
  return magnitude(code) >= 11 && magnitude(code) <= 16;
}

BT_KERNEL constexpr bool isNeutrino(int code) {
  return isLepton(code) && code % 2 == 0;
}

BT_KERNEL constexpr bool isChargedLepton(int code) {
  return isLepton(code) && code % 2 != 0;
}

BT_KERNEL constexpr bool isHadron(int code) {
  return magnitude(code) < 1000000000 && digit(code, 1) != 0 && digit(code, 2) != 0;
}

BT_KERNEL constexpr bool isMeson(int code) {
  return isHadron(code) && digit(code, 3) == 0;
}

BT_KERNEL constexpr bool isBaryon(int code) {
  return isHadron(code) && digit(code, 3) != 0;
}

/// Three times the baryon number.
BT_KERNEL constexpr int threeBaryonNumber(int code) {
  const int quarks = isBaryon(code) ? 3 : isDiquark(code) ? 2 : isQuark(code) ? 1 : 0;
  return code < 0 ? -quarks : quarks;
}

/// 2J + 1 of a quark, lepton, gauge boson, diquark or hadron; else 1.
BT_KERNEL constexpr int spinStates(int code) {
  if (isQuark(code) || isLepton(code)) {
    return 2;
  }
  if (magnitude(code) >= gluon && magnitude(code) <= 24) {
    return 3;
  }
  return (isHadron(code) || isDiquark(code)) && digit(code, 0) != 0 ? digit(code, 0) : 1;
}

/// Three times the charge of a quark, diquark, lepton, gauge boson, meson, baryon or nucleus; else 0.
BT_KERNEL constexpr int threeCharge(int code) {
  const auto ofQuark = [](int flavour) { return flavour == 0 ? 0 : flavour % 2 == 0 ? 2 : -1; };
  const int size = magnitude(code);
  int charge = 0;
  if (isQuark(code)) {
    charge = ofQuark(size);
  } else if (isLepton(code)) {
    charge = size % 2 == 0 ? 0 : -3;
  } else if (size == 24) {
    charge = 3;
  } else if (size >= 1000000000) {
    charge = 3 * (size / 10000 % 1000);
  } else if (isMeson(code)) {
    // The positive code holds the heavier flavour as a quark if that is of the up type, else as an antiquark.
    const int heavier = digit(code, 2);
    charge = (heavier % 2 == 0 ? 1 : -1) * (ofQuark(heavier) - ofQuark(digit(code, 1)));
  } else if (isBaryon(code) || isDiquark(code)) {
    charge = ofQuark(digit(code, 3)) + ofQuark(digit(code, 2)) + ofQuark(digit(code, 1));
  }
  return code < 0 ? -charge : charge;
}

}  // namespace bt::pdg
