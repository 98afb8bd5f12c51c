#include "Signals.h"

#include <csignal>
#include <cstdint>
#include <ctime>

namespace bt {
namespace {

// A signal handler can reach nothing but globals.
std::atomic<bool> stopRequested = false;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
std::atomic<std::int64_t>
    firstSignalMillisecond;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

void onSignal(int number) {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  const std::int64_t now = time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
  // Launchers often signal both the process and its group, which is no sign of impatience.
  std::int64_t first = 0;
  if (!firstSignalMillisecond.compare_exchange_strong(first, now) && now - first >= 1000) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
  stopRequested = true;
}

}  // namespace

const std::atomic<bool>& catchStopSignals() {
  struct sigaction action {};
  action.sa_handler = onSignal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  return stopRequested;
}

}  // namespace bt
