// libFuzzer's entry points. Time is CPU time here, so that a busy machine makes no false finding.

#include <sys/time.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/Harness.h"

namespace {

constexpr int cpuSecondsForAnInput = 20;

void abortAfter(int cpuSeconds) {
  const itimerval timer{.it_interval = {}, .it_value = {.tv_sec = cpuSeconds, .tv_usec = 0}};
  ::setitimer(ITIMER_PROF, &timer, nullptr);
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  std::signal(SIGPROF, [](int) { std::abort(); });
  // At the soft limit on CPU time, libFuzzer is asked to finish.
  std::signal(SIGXCPU, [](int) { std::raise(SIGUSR1); });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  abortAfter(cpuSecondsForAnInput);
  bt::fuzz::refusalBy(bt::fuzz::harnesses().begin()->second, {reinterpret_cast<const char*>(data), size});
  abortAfter(0);
  return 0;
}
