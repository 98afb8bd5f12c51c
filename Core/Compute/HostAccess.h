#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "Core/Compute/Queue.h"

namespace bt {

/// Lets plain host code work on a device's columns; see runOnHost.
class HostAccess {
public:
  template <class T>
  std::span<const T> read(Span<T> values) {
    return mirror(values);
  }

  /// The present values, to be changed in place.
  template <class T>
  std::span<T> modify(Span<T> values) {
    const std::span<T> copy = mirror(values);
    if (copy.data() != values.data()) {
      writeBacks_.emplace_back([this, values, copy] { queue_.write(values, copy.data()); });
    }
    return copy;
  }

  friend void runOnHost(Queue& queue, const std::string& name, const std::function<void(HostAccess&)>& work);

private:
  explicit HostAccess(Queue& queue) : queue_{queue} {}

  template <class T>
  std::span<T> mirror(Span<T> values) {
    if (queue_.device().isHost()) {
      return {values.data(), static_cast<std::size_t>(values.size())};
    }
    auto copy = std::make_shared<std::vector<std::remove_const_t<T>>>(queue_.download(values));
    copies_.push_back(copy);
    return *copy;
  }

  Queue& queue_;
  std::vector<std::shared_ptr<void>> copies_;
  std::vector<std::function<void()>> writeBacks_;
};

/// Runs `work` on the host. On a device each column that it asks for costs a copy, and the summary names it.
inline void runOnHost(Queue& queue, const std::string& name, const std::function<void(HostAccess&)>& work) {
  queue.noteHostFallback(name);
  HostAccess access{queue};
  work(access);
  for (const auto& writeBack : access.writeBacks_) {
    writeBack();
  }
}

}  // namespace bt
