#pragma once

#include <iosfwd>

namespace bt {

struct SelfCheckOptions {
  int events = 4;
  int particlesPerEvent = 999;  ///< odd, so that the last vector is only partly filled
  int device = 0;               ///< which GPU
  bool requireGpu = false;      ///< count it as a failure if no GPU answers
};

/// Runs every stage on every backend and instruction set that is present, compares its results bit for bit
/// with those of `scalar`, and prints a table with the times. Returns the exit status: 0 if all agree,
/// else 1.
int runSelfCheck(std::ostream& out, const SelfCheckOptions& options = {});

}  // namespace bt
