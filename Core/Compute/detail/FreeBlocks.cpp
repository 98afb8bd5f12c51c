#include "Core/Compute/detail/FreeBlocks.h"

namespace bt::detail {

void* FreeBlocks::take(std::size_t& bytes) {
  // A larger block will do, so that one short batch does not add a second set of everything.
  constexpr std::size_t largestExcess = 3;
  const std::lock_guard lock{mutex_};
  for (auto size = bySize_.lower_bound(bytes); size != bySize_.end() && size->first <= largestExcess * bytes;
       ++size) {
    if (!size->second.empty()) {
      void* data = size->second.back();
      size->second.pop_back();
      bytes = size->first;
      return data;
    }
  }
  return nullptr;
}

void FreeBlocks::give(void* data, std::size_t bytes) {
  const std::lock_guard lock{mutex_};
  bySize_[bytes].push_back(data);
}

void FreeBlocks::empty(const std::function<void(void*, std::size_t)>& to) {
  const std::lock_guard lock{mutex_};
  for (const auto& [bytes, blocks] : bySize_) {
    for (void* data : blocks) {
      to(data, bytes);
    }
  }
  bySize_.clear();
}

}  // namespace bt::detail
