#pragma once

#include "Bridge/Framework/Schema.h"
#include "Core/Transport/TransportConfig.h"

namespace bt {

/// The keys that concern neither the cuts nor the output.
void describeStepping(Schema& schema, TransportConfig& config);
/// All keys.
void describeTransport(Schema& schema, TransportConfig& config);

}  // namespace bt
