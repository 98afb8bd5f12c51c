#pragma once

#include "Bridge/Framework/Schema.h"
#include "Core/Transport/TransportConfig.h"

namespace bt {

void describeTransport(Schema& schema, TransportConfig& config);

}  // namespace bt
