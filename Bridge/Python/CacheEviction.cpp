#include "Bridge/Python/CacheEviction.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace bt::python {

void evictFromCaches([[maybe_unused]] std::span<const std::byte> bytes) {
#ifdef __x86_64__
  static const bool isSupported = [] {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 && (ebx & bit_CLFLUSHOPT) != 0;
  }();
  constexpr std::size_t cacheLine = 64;
  for (std::size_t first = 0; isSupported && first < bytes.size(); first += cacheLine) {
    asm volatile("clflushopt %0" : : "m"(bytes[first]));
  }
#endif
}

}  // namespace bt::python
