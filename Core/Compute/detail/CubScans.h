#pragma once

// On a GPU a scan needs threads that work together, which our kernels cannot say. CUB, of the CUDA Toolkit,
// does it in one coalesced pass. Only nvcc sees this file.

#define NVTX_DISABLE  // CUB's marks for profilers are mutable globals

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "Core/Compute/ExportKernels.h"
#include "Core/Compute/detail/PrimitiveKernels.h"

namespace bt::detail {

/// The scan runs over one item more than there are counts, so that it ends in their total.
struct CountOrZero {
  Span<const int> counts;

  BT_KERNEL int operator()(int item) const { return item < counts.size() ? counts[item] : 0; }
};

struct IsSet {
  Span<const int> flags;

  BT_KERNEL bool operator()(int item) const { return flags[item] != 0; }
};

template <>
inline cudaError_t enqueue(const SumPrefixes& scan, int /*count*/, cudaStream_t stream) {
  std::size_t bytes = scan.scratch.size();
  const thrust::counting_iterator<int> items{0};
  return cub::DeviceScan::ExclusiveSum(scan.scratch.data(), bytes,
                                       thrust::make_transform_iterator(items, CountOrZero{scan.counts}),
                                       scan.offsets.data(), scan.offsets.size(), stream);
}

template <>
inline cudaError_t enqueue(const ListFlagged& list, int /*count*/, cudaStream_t stream) {
  std::size_t bytes = list.scratch.size();
  return cub::DeviceSelect::If(list.scratch.data(), bytes, thrust::counting_iterator<int>{0},
                               list.kept.data(), list.count.data(), list.flags.size(), IsSet{list.flags},
                               stream);
}

}  // namespace bt::detail
