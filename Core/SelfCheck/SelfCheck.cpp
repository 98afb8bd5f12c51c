#include "Core/SelfCheck/SelfCheck.h"

#include <algorithm>
#include <ostream>

#include "Core/SelfCheck/Comparison.h"
#include "Core/SelfCheck/Stages.h"

namespace bt {
namespace {

/// Returns the number of failures.
int checkCudaTwins(std::ostream& out, const Device& emulated) {
  if (compiledKernels("cuda").empty()) {
    return 0;
  }
  const std::vector<std::string> missing = kernelsWithoutCudaTwin(emulated);
  for (const std::string& kernel : missing) {
    out << "FAILED: the kernel " << kernel << " was not compiled for CUDA.\n";
  }
  if (missing.empty()) {
    out << "All " << emulated.launchedKernels().size() << " kernels launched are compiled for CUDA.\n";
  }
  return static_cast<int>(missing.size());
}

}  // namespace

int runSelfCheck(std::ostream& out, const SelfCheckOptions& options) {
  std::vector<Device> devices;
  for (const DeviceOptions& device : devicesPresent(options.device)) {
    devices.emplace_back(device);
  }
  const std::vector<Stage> stages = selfCheckStages(options.events, options.particlesPerEvent);
  out << options.events << " events of " << options.particlesPerEvent << " particles, one thread\n\n";
  int failures = compareStages(out, stages, devices);
  out << '\n';
  failures += checkCudaTwins(out, *std::ranges::find(devices, Backend::emulated, &Device::backend));

  if (devices.back().backend() == Backend::cuda) {
    out << "The cuda backend ran on GPU " << options.device << ".\n";
  } else {
    out << (options.requireGpu ? "FAILED: no" : "No") << " GPU ran: " << whyNoCuda(options.device) << ".\n";
    failures += options.requireGpu ? 1 : 0;
  }
  if (failures > 0) {
    out << "Self-check failed: " << failures << (failures == 1 ? " fault.\n" : " faults.\n");
    return 1;
  }
  out << "Self-check passed: every backend that ran gives the bits of scalar.\n";
  return 0;
}

}  // namespace bt
