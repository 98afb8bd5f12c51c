#pragma once

#include <functional>

namespace bt {

/// Where Core gets its threads. This base class has only the caller's.
class Executor {
public:
  using Callback = std::function<void()>;

  virtual ~Executor() = default;

  /// Calls task(0) ... task(count - 1), in any order and maybe at once. Rethrows a task's exception.
  virtual void forEach(int count, const std::function<void(int)>& task) const;

  /// Calls `start` with a callback, and returns once some thread has called that, which may be at once.
  /// A scheduler gives the thread other work meanwhile, so hold no lock across this call.
  virtual void await(const std::function<void(Callback)>& start) const;
};

}  // namespace bt
