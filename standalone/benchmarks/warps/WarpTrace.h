#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

namespace bt::warps {

inline constexpr int warpSize = 32;

/// Sums over the traced warps of one kernel. A request is one load or store instruction of a warp, and a
/// sector is the 32 bytes in which a GPU moves memory.
struct Traffic {
  std::int64_t requests = 0;
  std::int64_t accesses = 0;  ///< by single threads
  std::int64_t sectors = 0;   ///< counted anew for each request
  std::int64_t distinctSectors = 0;
  std::int64_t distinctBytes = 0;  ///< these two once for each warp
};

/// Lines up the accesses of a warp's threads, which run one after the other: those of the n-th time that each
/// comes to an instruction make one request.
class WarpTrace {
public:
  void startThread() { visits_.clear(); }
  void record(const void* instruction, std::uintptr_t address, std::size_t bytes);
  /// Adds the warp to `traffic`, and starts another.
  void finish(Traffic& traffic);

private:
  std::unordered_map<const void*, int> visits_;
  std::map<std::pair<const void*, int>, std::vector<std::uintptr_t>> sectorsOfRequest_;
  std::unordered_map<std::uintptr_t, std::uint32_t> usedBytesOfSector_;
  std::int64_t accesses_ = 0;
};

}  // namespace bt::warps
