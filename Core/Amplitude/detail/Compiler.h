#pragma once

#include <vector>

#include "Core/Amplitude/detail/Assembler.h"
#include "Core/Amplitude/detail/Program.h"

namespace bt::amplitude {

struct Compiled {
  Code code;
  int rows = 0;
  std::vector<int> helicities;  ///< as in Program
  bool mayNeedRepair = false;
};

/// Lays out the sums over helicities and colours around the recursion.
Compiled compile(const StandardModel& model, const Legs& legs, const ColourBasis& basis,
                 const ProgramOptions& options);

}  // namespace bt::amplitude
