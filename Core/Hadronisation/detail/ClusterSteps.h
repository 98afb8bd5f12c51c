#pragma once

#include "Core/Hadronisation/Hadroniser.h"
#include "Core/Hadronisation/detail/Tables.h"

namespace bt::detail {

/// Runs the model's steps on all systems at once.
HadronSystems runClusterSteps(Queue& queue, const ClusterTables& tables, const PartonSystems& systems,
                              const RandomKey<>& key);

}  // namespace bt::detail
