#pragma once

#include <memory>
#include <string>
#include <vector>

namespace bt {

namespace detail {
class DeviceState;
}

enum class Backend { cpu, scalar, cuda, emulated };

const char* nameOf(Backend backend);

struct DeviceOptions {
  std::string backend = "auto";         ///< cpu, scalar, cuda, emulated or auto
  std::string instructionSet = "auto";  ///< baseline, x86-64-v3, x86-64-v4, or auto for the widest
  int index = 0;                        ///< which GPU
};

/// One backend with its kernels and pooled memory. Thread-safe; copies refer to the same device.
class Device {
public:
  /// Throws InputError for an unknown name, or for a backend or instruction set that is not to be had.
  explicit Device(const DeviceOptions& options = {});

  Backend backend() const;
  /// The instruction set of the host kernels; empty on `cuda`.
  const std::string& instructionSet() const;
  /// Whether kernels work on the host's own memory.
  bool isHost() const { return backend() == Backend::cpu || backend() == Backend::scalar; }
  /// Internal: "package/name" of every kernel launched so far, sorted.
  std::vector<std::string> launchedKernels() const;

private:
  friend class Queue;

  std::shared_ptr<detail::DeviceState> state_;
};

/// Internal: the instruction sets that were built and that this CPU has, narrowest first.
std::vector<std::string> usableInstructionSets();

/// Internal: why the `cuda` backend cannot run on that GPU, or empty if it can.
std::string whyNoCuda(int index = 0);

/// Internal: "package/name" of every kernel compiled for an instruction set, or for "cuda". Needs no GPU.
std::vector<std::string> compiledKernels(const std::string& flavour);

}  // namespace bt
