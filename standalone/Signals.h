#pragma once

#include <atomic>

namespace bt {

/// From now on SIGINT, SIGTERM, SIGHUP and SIGXCPU set the returned flag. A SIGINT or SIGTERM that comes a
/// second or more after the first ends the program at once.
const std::atomic<bool>& catchStopSignals();

}  // namespace bt
