#pragma once

#include "Bridge/Framework/Job.h"
#include "Bridge/Framework/detail/Output.h"

namespace bt::detail {

/// Runs those events of `planned` that `totals` does not cover yet, adds them to it, and commits them.
/// Call it inside the job's threads.
void runEventLoop(BuiltJob& job, EventRange planned, const RunOptions& options, Output& output,
                  Totals& totals);

}  // namespace bt::detail
