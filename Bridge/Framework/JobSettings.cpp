#include "Bridge/Framework/JobSettings.h"

#include <sched.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <thread>

#include "Bridge/Framework/DeviceKeys.h"
#include "Core/Base/Error.h"

namespace bt {
namespace {

/// The cores of the affinity mask, or fewer if a container's CPU quota says so.
int usableCores() {
  cpu_set_t mask;
  double cores = sched_getaffinity(0, sizeof mask, &mask) == 0
                     ? CPU_COUNT(&mask)
                     : static_cast<int>(std::thread::hardware_concurrency());
  double quota = 0;
  double period = 0;
  if (!(std::ifstream{"/sys/fs/cgroup/cpu.max"} >> quota >> period)) {
    std::ifstream{"/sys/fs/cgroup/cpu/cpu.cfs_quota_us"} >> quota;
    std::ifstream{"/sys/fs/cgroup/cpu/cpu.cfs_period_us"} >> period;
  }
  if (quota > 0 && period > 0) {
    cores = std::min(cores, std::ceil(quota / period));
  }
  return std::max(1, static_cast<int>(cores));
}

bool readNumber(std::string_view text, std::uint64_t& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size();
}

}  // namespace

Shard Shard::parse(const std::string& text) {
  constexpr std::uint64_t mostShards = 1'000'000;
  const std::size_t slash = text.find('/');
  Shard shard;
  if (slash == std::string::npos || !readNumber(text.substr(0, slash), shard.index) ||
      !readNumber(text.substr(slash + 1), shard.count) || shard.index >= shard.count ||
      shard.count > mostShards) {
    throw InputError(concat("shard: expected I/N, with I from 0 to N - 1 and N at most ", mostShards,
                            ", not ", Json{text}.dump()));
  }
  return shard;
}

void JobSettings::describe(Schema& schema) {
  schema.field("format", format, "Version of the job format").range(1, currentFormat);
  schema.field("events", events, "Number of events; by default all that the source has");
  schema.field("first_event", firstEvent, "Number of the first event");
  schema.field(
      "shard", shard,
      "I/N: only the I-th of N equal ranges of the events, from 0; auto: the rank of mpirun or srun");
  schema.field("seed", seed, "Key of all random streams");
  schema.field("threads", threads, "By default the cores that the process may use").range(1, 1024);
  schema.field("batch_size", batchSize, "Events per batch; by default the smallest that a module names")
      .range(1, 1 << 24);
  schema
      .field("batches_in_flight", batchesInFlight,
             "Bounds the memory; by default 1.5 for each thread, or 2 on a GPU")
      .range(1, 4096);
  describeDevice(schema, device);
  schema.field("digest", digest, "Put a hash of all products in the summary");
  schema.field("max_failed_events", maxFailedEvents, "How many failing events are skipped and counted");
  schema.field("commit_interval", commitInterval, "Time between commits of the output; 0 for every batch")
      .unit("s")
      .atLeast(0);
  schema.field("plugins", plugins, "Libraries to load beside the shipped ones");
}

int JobSettings::threadsToUse() const {
  return threads ? *threads : usableCores();
}

}  // namespace bt
