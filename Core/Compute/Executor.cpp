#include "Core/Compute/Executor.h"

#include <condition_variable>
#include <mutex>

namespace bt {

void Executor::forEach(int count, const std::function<void(int)>& task) const {
  for (int index = 0; index < count; ++index) {
    task(index);
  }
}

void Executor::await(const std::function<void(Callback)>& start) const {
  std::mutex mutex;
  std::condition_variable changed;
  bool done = false;
  start([&] {
    const std::lock_guard lock{mutex};
    done = true;
    changed.notify_one();
  });
  std::unique_lock lock{mutex};
  changed.wait(lock, [&] { return done; });
}

}  // namespace bt
