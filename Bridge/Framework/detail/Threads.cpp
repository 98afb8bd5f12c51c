#include "Bridge/Framework/detail/Threads.h"

#include <tbb/parallel_for.h>
#include <tbb/task.h>
#include <tbb/task_arena.h>

#include <ctime>
#include <utility>
#include <vector>

#include "Core/Base/Error.h"

namespace bt::detail {
namespace {

std::int64_t nanosecondsOf(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * std::int64_t{1'000'000'000} + time.tv_nsec;
}

}  // namespace

struct Threads::State {
  /// A thread holds its slot of the arena for as long as it has an account.
  struct alignas(64) Slot {
    CpuAccount* account = nullptr;
    std::int64_t since = 0;
  };

  // An arena of one thread still has a second slot, for a worker that resumes suspended tasks.
  explicit State(int count) : arena{count}, slots(count + 1) {}

  tbb::task_arena arena;
  std::vector<Slot> slots;
};

Threads::Threads(int count) : count_{count}, state_{std::make_unique<State>(count)} {}

Threads::~Threads() = default;

void Threads::execute(const std::function<void()>& work) {
  state_->arena.execute(work);
}

void Threads::executeUntil(const std::atomic<bool>* stop, const std::function<void()>& work) {
  const auto forgetStop = [](Threads* threads) { threads->stop_ = nullptr; };
  const std::unique_ptr<Threads, decltype(forgetStop)> atEnd{this, forgetStop};
  stop_ = stop;
  execute(work);
}

void Threads::throwIfStopped() const {
  if (stop_ != nullptr && *stop_) {
    throw Error("interrupted");
  }
}

CpuAccount* Threads::switchTo(CpuAccount* account) {
  State::Slot& slot = state_->slots.at(tbb::this_task_arena::current_thread_index());
  if (slot.account != account) {
    const std::int64_t now = nanosecondsOf(CLOCK_THREAD_CPUTIME_ID);
    if (slot.account != nullptr) {
      slot.account->nanoseconds.fetch_add(now - slot.since, std::memory_order_relaxed);
    }
    slot.since = now;
  }
  return std::exchange(slot.account, account);
}

void ArenaExecutor::forEach(int count, const std::function<void(int)>& task) const {
  if (count <= 1 || threads_.count() == 1) {
    for (int index = 0; index < count; ++index) {
      threads_.throwIfStopped();
      task(index);
    }
    return;
  }
  const auto runRange = [&](const tbb::blocked_range<int>& range) {
    const Charge working{threads_, &account_};
    for (int index = range.begin(); index < range.end(); ++index) {
      threads_.throwIfStopped();
      task(index);
    }
  };
  const Charge waiting{threads_, nullptr};
  // A context of its own, or another task's exception would cut this loop short without a word.
  tbb::task_group_context context{tbb::task_group_context::isolated};
  // While it waits, this thread takes no other batch, which could want a lock that the caller holds.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(tbb::blocked_range<int>{0, count}, runRange, context);
  });
}

void ArenaExecutor::await(const std::function<void(Callback)>& start) const {
  // The callback and the suspension each pass here once, and the later one resumes the task.
  struct Meeting {
    std::atomic<bool> otherHasCome = false;
    tbb::task::suspend_point task{};

    void arrive() {
      if (otherHasCome.exchange(true)) {
        tbb::task::resume(task);
      }
    }
  };
  threads_.throwIfStopped();
  const auto meeting = std::make_shared<Meeting>();
  start([meeting] { meeting->arrive(); });
  if (meeting->otherHasCome) {
    return;
  }
  const Charge waiting{threads_, nullptr};
  tbb::task::suspend([meeting](tbb::task::suspend_point task) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a resumed task may unwind its stack
    const std::shared_ptr<Meeting> kept = meeting;
    kept->task = task;
    kept->arrive();
  });
}

double processCpuSeconds() {
  return 1e-9 * static_cast<double>(nanosecondsOf(CLOCK_PROCESS_CPUTIME_ID));
}

}  // namespace bt::detail
