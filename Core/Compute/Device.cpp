#include "Core/Compute/Device.h"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <set>
#include <span>

#include "Core/Base/Error.h"
#include "Core/Base/Names.h"
#include "Core/Base/SharedLibrary.h"
#include "Core/Compute/detail/DeviceState.h"

namespace bt {
namespace {

std::filesystem::path kernelFolder(const std::string& flavour) {
  return std::filesystem::path{libraryFolder()} / "bunchtrain" / "kernels" / flavour;
}

/// The library that launches a kernel holds its name. A plugin `a.so` has its kernels in `a.kernels/`.
std::filesystem::path kernelFile(const KernelInfo& info, const std::string& flavour) {
  namespace fs = std::filesystem;
  const std::string name = concat(info.package, ".so");
  Dl_info launcher{};
  std::error_code missing;
  const fs::path library =
      fs::canonical(dladdr(info.name, &launcher) != 0 ? launcher.dli_fname : "", missing);
  fs::path own = fs::path{library}.replace_extension(".kernels") / flavour / name;
  if (fs::exists(own, missing)) {
    return own;
  }
  fs::path shipped = kernelFolder(flavour) / name;
  if (library.parent_path() != libraryFolder() && !fs::exists(shipped, missing)) {
    throw InputError(concat(library.string(), ": its kernels for ", flavour, " are missing: ", own.string()));
  }
  return shipped;
}

std::span<const detail::KernelEntry> loadKernels(const std::filesystem::path& file) {
  auto* list = SharedLibrary{file}.function<detail::KernelTable()>("bunchtrain_kernels");
  const detail::KernelTable table = list != nullptr ? list() : detail::KernelTable{};
  return {table.entries, static_cast<std::size_t>(table.size)};
}

std::vector<std::string> instructionSetsOfThisCpu() {
  std::vector<std::string> sets{"baseline"};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
      __builtin_cpu_supports("bmi2")) {
    sets.emplace_back("x86-64-v3");
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl")) {
      sets.emplace_back("x86-64-v4");
    }
  }
#endif
  return sets;
}

std::string chooseInstructionSet(const std::string& wanted) {
  const std::vector<std::string> known{"auto", "baseline", "x86-64-v3", "x86-64-v4"};
  if (std::ranges::find(known, wanted) == known.end()) {
    throw InputError(unknownName("instruction set", wanted, known));
  }
  const std::vector<std::string> usable = usableInstructionSets();
  if (usable.empty()) {
    throw Error("no kernels were built for this CPU; build with -DBT_LEVELS=all");
  }
  if (wanted == "auto") {
    return usable.back();
  }
  if (std::ranges::find(usable, wanted) == usable.end()) {
    throw InputError(concat("instruction set '", wanted,
                            "' was not built (see BT_LEVELS) or this CPU lacks it; '", usable.back(),
                            "' is available"));
  }
  return wanted;
}

/// Null, with the reason, if the GPU does not answer.
std::shared_ptr<detail::Driver> openGpu(int index, std::string& reason) {
  const auto file = kernelFolder("cuda") / "driver.so";
  if (!std::filesystem::exists(file)) {
    reason = "this build has no CUDA kernels (see BT_CUDA)";
    return nullptr;
  }
  try {
    auto* open = SharedLibrary{file}.function<detail::Driver*(int)>("bunchtrain_cuda_driver");
    return std::shared_ptr<detail::Driver>{open(index)};
  } catch (const std::runtime_error& error) {
    reason = concat("GPU ", index, " does not answer (", error.what(), ")");
    return nullptr;
  }
}

Backend hostBackendNamed(const std::string& name) {
  for (const Backend backend : {Backend::cpu, Backend::scalar, Backend::emulated}) {
    if (name == nameOf(backend)) {
      return backend;
    }
  }
  throw InputError(unknownName("backend", name, {"auto", "cpu", "scalar", "cuda", "emulated"}));
}

}  // namespace

const char* nameOf(Backend backend) {
  switch (backend) {
    case Backend::cpu:
      return "cpu";
    case Backend::scalar:
      return "scalar";
    case Backend::cuda:
      return "cuda";
    case Backend::emulated:
      return "emulated";
  }
  return "";
}

std::vector<std::string> usableInstructionSets() {
  std::vector<std::string> sets = instructionSetsOfThisCpu();
  std::erase_if(sets,
                [](const auto& set) { return !std::filesystem::exists(kernelFolder(set) / "compute.so"); });
  return sets;
}

std::string whyNoCuda(int index) {
  std::string reason;
  openGpu(index, reason);
  return reason;
}

std::vector<std::string> compiledKernels(const std::string& flavour) {
  std::vector<std::string> names;
  std::error_code noSuchFolder;
  for (const auto& file : std::filesystem::directory_iterator{kernelFolder(flavour), noSuchFolder}) {
    for (const detail::KernelEntry& entry : loadKernels(file.path())) {
      names.push_back(file.path().stem().string() + "/" + entry.name);
    }
  }
  std::ranges::sort(names);
  return names;
}

Device::Device(const DeviceOptions& options) : state_{std::make_shared<detail::DeviceState>(options)} {}

Backend Device::backend() const {
  return state_->backend;
}

const std::string& Device::instructionSet() const {
  return state_->instructionSet;
}

std::vector<std::string> Device::launchedKernels() const {
  return state_->launchedKernels();
}

namespace detail {

DeviceState::DeviceState(const DeviceOptions& options) {
  if (options.backend == "auto" || options.backend == "cuda") {
    std::string reason;
    if (auto driver = openGpu(options.index, reason)) {
      backend = Backend::cuda;
      pool = std::make_shared<MemoryPool>(std::move(driver));
      return;
    }
    if (options.backend == "cuda") {
      throw InputError("backend 'cuda' cannot run: " + reason);
    }
  } else {
    backend = hostBackendNamed(options.backend);
  }
  instructionSet = chooseInstructionSet(options.instructionSet);
  pool = std::make_shared<MemoryPool>(backend == Backend::emulated ? makeEmulatedDriver() : makeHostDriver());
}

const KernelEntry& DeviceState::kernel(const KernelInfo& info, std::size_t argumentBytes) {
  auto& chain = chains_[std::hash<const KernelInfo*>{}(&info) % chains_.size()];
  for (const Found* found = chain; found != nullptr; found = found->next) {
    if (found->info == &info) {
      return *found->entry;
    }
  }
  const std::lock_guard lock{mutex_};
  const auto file = kernelFile(info, backend == Backend::cuda ? "cuda" : instructionSet);
  for (const KernelEntry& entry : loadKernels(file)) {
    if (std::string_view{entry.name} == info.name && entry.argumentBytes == argumentBytes) {
      chain = &kernels_.emplace_back(Found{&info, &entry, chain});
      return entry;
    }
  }
  throw Error(concat(file.string(), " has no kernel ", info.name, " with these arguments"));
}

std::vector<std::string> DeviceState::launchedKernels() const {
  const std::lock_guard lock{mutex_};
  std::set<std::string> names;
  for (const Found& found : kernels_) {
    names.insert(concat(found.info->package, "/", found.info->name));
  }
  return {names.begin(), names.end()};
}

}  // namespace detail
}  // namespace bt
