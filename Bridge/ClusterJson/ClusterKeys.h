#pragma once

#include "Bridge/Framework/Schema.h"
#include "Core/Hadronisation/ClusterConfig.h"

namespace bt {

/// Declares the keys of the cluster model, for each module that uses it.
void describeClusters(Schema& schema, ClusterConfig& config);

}  // namespace bt
