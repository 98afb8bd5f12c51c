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

/// The system repeats its warning of a CPU limit every second, and a terminal may hang up twice.
void onNotice(int /*number*/) {
  stopRequested = true;
}

void catchSignal(int number, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(number, &action, nullptr);
}

bool isIgnored(int number) {
  struct sigaction action {};
  return sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

}  // namespace

const std::atomic<bool>& catchStopSignals() {
  catchSignal(SIGINT, onSignal);
  catchSignal(SIGTERM, onSignal);
  catchSignal(SIGXCPU, onNotice);
  if (!isIgnored(SIGHUP)) {  // as under nohup
    catchSignal(SIGHUP, onNotice);
  }
  return stopRequested;
}

}  // namespace bt
