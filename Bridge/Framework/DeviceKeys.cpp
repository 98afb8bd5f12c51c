#include "Bridge/Framework/DeviceKeys.h"

namespace bt {

void describeDevice(Schema& schema, DeviceOptions& device) {
  schema.field("backend", device.backend, "Where kernels run")
      .choices({"auto", "cpu", "scalar", "cuda", "emulated"});
  schema.field("instruction_set", device.instructionSet, "Of the kernels on the host")
      .choices({"auto", "baseline", "x86-64-v3", "x86-64-v4"});
  schema.field("device", device.index, "Which GPU").atLeast(0);
}

}  // namespace bt
