#include "WarpTrace.h"

#include <algorithm>
#include <bit>

namespace bt::warps {

void WarpTrace::record(const void* instruction, std::uintptr_t address, std::size_t bytes) {
  constexpr std::uintptr_t sectorBytes = 32;
  constexpr std::uintptr_t widestAccess = 16;
  for (const std::uintptr_t end = address + bytes; address < end; address += widestAccess) {
    ++accesses_;
    std::vector<std::uintptr_t>& sectors = sectorsOfRequest_[{instruction, visits_[instruction]++}];
    const std::uintptr_t last = std::min(address + widestAccess, end) - 1;
    sectors.insert(sectors.end(), {address / sectorBytes, last / sectorBytes});
    for (std::uintptr_t byte = address; byte <= last; ++byte) {
      usedBytesOfSector_[byte / sectorBytes] |= 1U << byte % sectorBytes;
    }
  }
}

void WarpTrace::finish(Traffic& traffic) {
  traffic.accesses += accesses_;
  traffic.requests += std::ssize(sectorsOfRequest_);
  for (auto& [request, sectors] : sectorsOfRequest_) {
    std::sort(sectors.begin(), sectors.end());
    traffic.sectors += std::unique(sectors.begin(), sectors.end()) - sectors.begin();
  }
  traffic.distinctSectors += std::ssize(usedBytesOfSector_);
  for (const auto& [sector, used] : usedBytesOfSector_) {
    traffic.distinctBytes += std::popcount(used);
  }
  *this = {};
}

}  // namespace bt::warps
