#pragma once

#include <atomic>

namespace bt {

/// From now on SIGINT and SIGTERM set the returned flag. One that comes a second or more after the first
/// ends the program at once.
const std::atomic<bool>& catchStopSignals();

}  // namespace bt
