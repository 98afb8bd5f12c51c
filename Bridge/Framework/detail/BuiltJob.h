#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "Bridge/Framework/JobConfig.h"
#include "Bridge/Framework/detail/Graph.h"

namespace bt::detail {

/// The events from `first` up to `end`.
struct EventRange {
  std::uint64_t first = 0;
  std::uint64_t end = 0;

  std::uint64_t size() const { return end - first; }
};

/// All that a job owns: its configuration, device, threads, set-up and connected modules.
class BuiltJob final : public Setup {
public:
  explicit BuiltJob(JobConfig config);
  ~BuiltJob() override;

  const Catalogs& catalogs() const override { return config_.catalogs(); }
  const Device& device() const override { return device_; }
  const Executor& executor() const override { return executor_; }
  std::uint64_t seed() const override { return settings().seed; }

  const JobConfig& config() const { return config_; }
  const JobSettings& settings() const { return config_.settings(); }
  const Graph& graph() const { return graph_; }
  Threads& threads() { return threads_; }

  int batchSize() const;
  /// The events to run, within the shard if there is one. Throws InputError if the source lacks some.
  EventRange events() const;

private:
  const void* item(const std::string& name, const SetupType& type) override;
  void addModule(const JobConfig::ModuleEntry& entry);
  EventRange eventsOfAllShards() const;

  JobConfig config_;
  Device device_;
  Threads threads_;
  ArenaExecutor executor_;
  std::map<std::string, const void*> itemsByName_;  // null while it is being built
  std::vector<std::shared_ptr<const void>> items_;
  Graph graph_;
};

}  // namespace bt::detail
