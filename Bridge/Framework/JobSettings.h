#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "Bridge/Framework/Schema.h"
#include "Core/Compute/Device.h"

namespace bt {

/// One of `count` nearly equal ranges of a job's events.
struct Shard {
  std::uint64_t index = 0;
  std::uint64_t count = 1;

  /// From "I/N". Throws InputError.
  static Shard parse(const std::string& text);
};

/// The top-level keys of a job, other than `include`, `setup`, `modules` and `provenance`.
struct JobSettings {
  static constexpr int currentFormat = 1;

  int format = currentFormat;
  std::optional<std::uint64_t> events;
  std::uint64_t firstEvent = 0;
  std::optional<std::string> shard;
  std::uint64_t seed = 1;
  std::optional<int> threads;
  std::optional<int> batchSize;
  std::optional<int> batchesInFlight;
  DeviceOptions device;
  bool digest = false;
  std::uint64_t maxFailedEvents = 0;
  double commitInterval = 10;
  std::vector<InputFile> plugins;

  void describe(Schema& schema);

  /// `threads`, or else the cores that the process may use.
  int threadsToUse() const;
};

}  // namespace bt
