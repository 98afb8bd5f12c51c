#pragma once

// LHEH5, version 2: E. Bothmann et al., arXiv:2309.13154.

#include <string>
#include <vector>

namespace bt::hdf5::detail::lheh5 {

using Names = std::vector<std::string>;

inline Names initColumns() {
  return {"beamA",     "beamB",   "energyA", "energyB",           "PDFgroupA",
          "PDFgroupB", "PDFsetA", "PDFsetB", "weightingStrategy", "numProcesses"};
}

inline Names processColumns() {
  return {"procId", "npLO", "npNLO", "xSection", "error", "unitWeight"};
}

/// Further weights follow.
inline Names eventColumns() {
  return {"pid", "nparticles", "start", "trials", "scale", "fscale", "rscale", "aqed", "aqcd", "NOMINAL"};
}

inline Names particleColumns() {
  return {"id", "status", "mother1", "mother2", "color1",   "color2", "px",
          "py", "pz",     "e",       "m",       "lifetime", "spin"};
}

/// An attribute of ours on procInfo. Pythia takes a process's number for its row, so the file counts them
/// from 1, and this keeps the numbers that they had.
inline constexpr const char* processIdsAttribute = "sourceProcId";

}  // namespace bt::hdf5::detail::lheh5
