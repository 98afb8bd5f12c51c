#pragma once

#include "Bridge/Framework/Schema.h"
#include "Core/Compute/Device.h"

namespace bt {

/// Declares `backend`, `instruction_set` and `device`.
void describeDevice(Schema& schema, DeviceOptions& device);

}  // namespace bt
