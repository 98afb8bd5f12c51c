#pragma once

#include <cstdlib>

#include "Core/Species/PdgCode.h"

/// What PdgCode.h leaves to say about a process's gluons, quarks and leptons.
namespace bt::flavour {

inline int sign(int id) {
  return id < 0 ? -1 : 1;
}
inline bool isLightQuark(int id) {
  return std::abs(id) < pdg::top;
}
inline int anti(int id) {
  return id == pdg::gluon ? id : -id;
}

/// From 0.
inline int leptonGeneration(int id) {
  return (std::abs(id) - pdg::electron) / 2;
}

}  // namespace bt::flavour
