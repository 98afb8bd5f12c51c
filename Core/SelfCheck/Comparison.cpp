#include "Core/SelfCheck/Comparison.h"

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iterator>
#include <optional>
#include <ostream>

#include "Core/Base/Error.h"

namespace bt {
namespace {

struct Trial {
  StageOutput first;  ///< from the run that loads the kernels and uploads the inputs
  StageOutput again;  ///< from the timed run, which gets used memory from the pool
  double seconds = 0;
  QueueStatistics statistics;
};

Trial runTwice(const Stage& stage, const Device& device) {
  Trial trial;
  {
    Queue queue{device};
    trial.first = stage.run(queue);
    queue.finish();
  }
  Queue queue{device};
  const auto start = std::chrono::steady_clock::now();
  trial.again = stage.run(queue);
  queue.finish();
  trial.seconds = std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
  trial.statistics = queue.statistics();
  return trial;
}

/// Empty if there is none.
std::string faultOf(const Trial& trial, const Trial& reference) {
  const std::string difference = trial.first.differenceFrom(reference.first);
  return difference.empty() ? trial.again.differenceFrom(reference.first) : difference;
}

std::string labelsOf(const std::string& stage, const std::string& backend, const std::string& level) {
  return concat(std::left, std::setw(16), stage, std::setw(10), backend, std::setw(10), level);
}

std::string figuresOf(const Trial& trial, const Trial& reference) {
  return concat(std::fixed, std::setprecision(2), std::setw(10), 1e3 * trial.seconds, std::setw(10),
                reference.seconds / trial.seconds, std::setw(10), trial.statistics.launches, std::setw(8),
                trial.statistics.copies);
}

int compareStage(std::ostream& out, const Stage& stage, const std::vector<Device>& devices) {
  int failures = 0;
  std::optional<Trial> reference;
  for (const Device& device : devices) {
    out << labelsOf(stage.name, nameOf(device.backend()), device.instructionSet()) << std::flush;
    std::string fault;
    try {
      const Trial trial = runTwice(stage, device);
      if (!reference) {
        reference = trial;
      }
      fault = faultOf(trial, *reference);
      out << figuresOf(trial, *reference);
    } catch (const std::exception& error) {
      fault = error.what();
    }
    const char* success = &device == &devices.front() ? "reference" : "same bits";
    out << "  " << (fault.empty() ? success : "FAILED: " + fault) << '\n';
    failures += fault.empty() ? 0 : 1;
    if (!reference) {
      break;
    }
  }
  return failures;
}

}  // namespace

std::vector<DeviceOptions> devicesPresent(int gpu) {
  std::vector<DeviceOptions> devices;
  for (const std::string& level : usableInstructionSets()) {
    devices.push_back({.backend = "scalar", .instructionSet = level});
    devices.push_back({.backend = "cpu", .instructionSet = level});
  }
  devices.push_back({.backend = "emulated"});
  if (whyNoCuda(gpu).empty()) {
    devices.push_back({.backend = "cuda", .index = gpu});
  }
  return devices;
}

int compareStages(std::ostream& out, const std::vector<Stage>& stages, const std::vector<Device>& devices) {
  out << labelsOf("stage", "backend", "level") << "   time/ms  speed-up  launches  copies  result\n";
  int failures = 0;
  for (const Stage& stage : stages) {
    failures += compareStage(out, stage, devices);
  }
  return failures;
}

std::vector<std::string> kernelsWithoutCudaTwin(const Device& device) {
  std::vector<std::string> missing;
  std::ranges::set_difference(device.launchedKernels(), compiledKernels("cuda"), std::back_inserter(missing));
  return missing;
}

}  // namespace bt
