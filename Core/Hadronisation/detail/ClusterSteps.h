#pragma once

#include "Core/Compute/ColumnSlab.h"
#include "Core/Hadronisation/detail/HadronKernels.h"

namespace bt::detail {

struct ClusterYield {
  Buffer<int> offsets;  ///< a system that has failed counts as empty
  Buffer<int> firsts;   ///< of each system in `hadrons`; the same as `offsets` unless some have failed
  ColumnSlab memory;
  HadronList hadrons;
  int clusters = 0;
};

/// Runs the model's steps on all systems at once.
ClusterYield runClusterSteps(Queue& queue, const ClusterTables& tables, const PartonSystems& systems,
                             const RandomKey<>& key);

}  // namespace bt::detail
