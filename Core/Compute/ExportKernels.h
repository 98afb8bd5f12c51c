#pragma once

// For a package's Kernels.cpp, which is compiled once for each instruction set and once as CUDA.

#include "Core/Compute/Items.h"
#include "Core/Compute/detail/Driver.h"

namespace bt::detail {

template <int N, class Kernel>
BT_KERNEL void runItems(const Kernel& kernel, int first, int count) {
  if constexpr (Kernel::info.lanes == Lanes::one) {
    kernel(first);
  } else {
    kernel(Items<N>{first, count});
  }
}

#ifdef __CUDACC__

inline constexpr int threadsPerBlock = 128;

template <class Kernel>
__global__ void __launch_bounds__(threadsPerBlock)
    gpuKernel(const __grid_constant__ Kernel kernel, int count) {
  const unsigned item = blockIdx.x * blockDim.x + threadIdx.x;
  if (item < static_cast<unsigned>(count)) {
    runItems<1>(kernel, static_cast<int>(item), 1);
  }
}

template <class Kernel>
cudaError_t enqueue(const Kernel& kernel, int count, cudaStream_t stream) {
  static_assert(sizeof(Kernel) <= 4000, "CUDA limits a kernel's arguments to 4 KB");
  gpuKernel<<<(count - 1) / threadsPerBlock + 1, threadsPerBlock, 0, stream>>>(kernel, count);
  return cudaGetLastError();
}

template <class Kernel>
const char* launchOnGpu(const void* arguments, int count, int gpu, void* stream) {
  cudaError_t status = cudaSetDevice(gpu);
  if (status == cudaSuccess) {
    status = enqueue(*static_cast<const Kernel*>(arguments), count, static_cast<cudaStream_t>(stream));
  }
  return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

template <class Kernel>
constexpr KernelEntry entryFor() {
  return {Kernel::info.name, sizeof(Kernel), nullptr, nullptr, &launchOnGpu<Kernel>};
}

#else

// Lambdas cannot be marked BT_KERNEL, and one left out of line would pass its vectors through memory.
template <class Kernel, int N>
#ifdef NDEBUG
[[gnu::flatten]]
#endif
void runRange(const void* arguments, int begin, int end) {
  // A local copy: the compiler then knows that no store changes the arguments.
  const Kernel kernel = *static_cast<const Kernel*>(arguments);
  for (int first = begin; first < end; first += N) {
    runItems<N>(kernel, first, end - first < N ? end - first : N);
  }
}

template <class Kernel>
constexpr KernelEntry entryFor() {
  constexpr Lanes lanes = Kernel::info.lanes;
  constexpr int vector = lanes == Lanes::floats    ? simdWidth<float>
                         : lanes == Lanes::doubles ? simdWidth<double>
                                                   : 1;
  constexpr int width = vector == 1 ? 1 : vector * Kernel::info.vectors;
  return {Kernel::info.name, sizeof(Kernel), &runRange<Kernel, width>, &runRange<Kernel, 1>, nullptr};
}

#endif

template <class... Kernels>
KernelTable kernelTable() {
  static constexpr KernelEntry entries[] = {entryFor<Kernels>()...};
  return {entries, sizeof...(Kernels)};
}

}  // namespace bt::detail

/// Lists every kernel of a package. One that is missing here cannot be launched on any backend.
#define BT_EXPORT_KERNELS(...)                                                             \
  extern "C" [[gnu::visibility("default")]] bt::detail::KernelTable bunchtrain_kernels() { \
    return bt::detail::kernelTable<__VA_ARGS__>();                                         \
  }
