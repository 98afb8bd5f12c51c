#pragma once

#include <cstdlib>

/// What a PDG code says about a gluon, quark or lepton.
namespace bt::flavour {

inline constexpr int down = 1, up = 2, strange = 3, charm = 4, bottom = 5, top = 6;
inline constexpr int electron = 11, gluon = 21;

inline int sign(int id) {
  return id < 0 ? -1 : 1;
}
inline bool isQuark(int id) {
  return std::abs(id) <= top;
}
inline bool isLightQuark(int id) {
  return std::abs(id) < top;
}
inline bool isLepton(int id) {
  return !isQuark(id) && id != gluon;
}
inline bool isChargedLepton(int id) {
  return isLepton(id) && id % 2 != 0;
}
inline int anti(int id) {
  return id == gluon ? id : -id;
}

/// From 0.
inline int leptonGeneration(int id) {
  return (std::abs(id) - electron) / 2;
}

/// In thirds of the positron's.
inline int charge(int id) {
  if (isQuark(id)) {
    return sign(id) * (id % 2 == 0 ? 2 : -1);
  }
  return isChargedLepton(id) ? -3 * sign(id) : 0;
}

}  // namespace bt::flavour
