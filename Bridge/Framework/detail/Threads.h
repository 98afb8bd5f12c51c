#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>

#include "Core/Compute/Executor.h"

namespace bt::detail {

/// Nanoseconds of CPU time, summed over threads.
struct alignas(64) CpuAccount {
  std::atomic<std::int64_t> nanoseconds = 0;
};

/// A job's task arena. Each of its threads works for at most one account at a time, so time stays with the
/// right module whoever steals whose tasks.
class Threads {
public:
  explicit Threads(int count);
  ~Threads();

  int count() const { return count_; }

  /// Runs `work` inside the arena, and returns when it has ended.
  void execute(const std::function<void()>& work);

  /// Makes the calling thread work for `account`, which may be null, and returns the one before.
  CpuAccount* switchTo(CpuAccount* account);

  /// Like execute, but once `stop` is true, the next step of any inner loop or wait throws Error.
  void executeUntil(const std::atomic<bool>* stop, const std::function<void()>& work);
  void throwIfStopped() const;

private:
  struct State;

  int count_;
  const std::atomic<bool>* stop_ = nullptr;
  std::unique_ptr<State> state_;
};

/// Charges a scope's CPU time to an account, or to none.
class Charge {
public:
  Charge(Threads& threads, CpuAccount* account) : threads_{threads}, before_{threads.switchTo(account)} {}
  Charge(const Charge&) = delete;
  Charge& operator=(const Charge&) = delete;
  ~Charge() { threads_.switchTo(before_); }

private:
  Threads& threads_;
  CpuAccount* before_;
};

/// Runs one module's inner loops on the job's threads.
class ArenaExecutor final : public Executor {
public:
  explicit ArenaExecutor(Threads& threads) : threads_{threads} {}

  CpuAccount& account() const { return account_; }

  void forEach(int count, const std::function<void(int)>& task) const override;
  void await(const std::function<void(Callback)>& start) const override;

private:
  Threads& threads_;
  mutable CpuAccount account_;
};

/// CPU seconds of the whole process.
double processCpuSeconds();

}  // namespace bt::detail
