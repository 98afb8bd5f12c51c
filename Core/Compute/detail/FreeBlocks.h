#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

namespace bt::detail {

/// Blocks of memory that wait to be used again, by size. Thread-safe, and alone on its cache lines.
class alignas(128) FreeBlocks {
public:
  /// The latest of the smallest blocks that fit, or null. Raises `bytes` to its size.
  void* take(std::size_t& bytes);
  void give(void* data, std::size_t bytes);
  /// Hands every block over, with its size.
  void empty(const std::function<void(void*, std::size_t)>& to);

private:
  std::mutex mutex_;
  std::map<std::size_t, std::vector<void*>> bySize_;
};

}  // namespace bt::detail
