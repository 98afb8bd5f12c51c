#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "Bridge/Framework/JobConfig.h"
#include "Bridge/Framework/detail/Graph.h"

namespace bt::detail {

/// The events from `first` up to `end`.
struct EventRange {
  /// Stands for the end of a stream that has not been reached.
  static constexpr std::uint64_t openEnd = std::numeric_limits<std::uint64_t>::max();

  std::uint64_t first = 0;
  std::uint64_t end = 0;

  std::uint64_t size() const { return end - first; }
  bool isOpen() const { return end == openEnd; }
};

/// All that a job owns: its configuration, device, threads, set-up and connected modules.
class BuiltJob final : public Setup {
public:
  explicit BuiltJob(JobConfig config, const std::atomic<bool>* stop = nullptr);
  /// The points of a scan, by their numbers, as one graph without writers. They agree in their settings,
  /// set-up and sources.
  explicit BuiltJob(std::map<int, JobConfig> points);
  ~BuiltJob() override;

  const Catalogs& catalogs() const override { return config_.catalogs(); }
  const Device& device() const override { return device_; }
  const Executor& executor() const override { return executor_; }
  std::uint64_t seed() const override { return settings().seed; }

  const JobConfig& config() const { return config_; }
  const JobSettings& settings() const { return config_.settings(); }
  const Graph& graph() const { return graph_; }
  Threads& threads() { return threads_; }

  /// The nodes of the graph that make up one point of a scan, in running order.
  const std::vector<int>& nodesOfPoint(int point) const { return nodesOfPoints_.at(point); }

  /// Null if the job has none.
  const Node* streamSource() const { return streamSource_; }

  /// The set-up items that the job gives, but for which no module has asked.
  std::vector<std::string> unusedSetup() const;

  int batchSize() const;
  /// The events to run, within the shard if there is one. Throws InputError if the source lacks some.
  EventRange events() const;

private:
  const void* item(const std::string& name, const SetupType& type) override;
  void addModule(Graph& graph, const JobConfig::ModuleEntry& entry, const Node* twin = nullptr);
  void addPoint(int number, const JobConfig& config);
  void findStreamSource();
  std::optional<std::uint64_t> eventsOf(const Node& node) const;
  EventRange eventsOfAllShards() const;

  JobConfig config_;
  std::map<int, JobConfig> points_;  // the first has moved to config_
  Device device_;
  Threads threads_;
  ArenaExecutor executor_;
  std::map<std::string, const void*> itemsByName_;  // null while it is being built
  std::vector<std::shared_ptr<const void>> items_;
  std::deque<std::pair<const JobConfig*, Graph>> pointGraphs_;
  std::map<int, std::vector<int>> nodesOfPoints_;
  Graph graph_;
  const Node* streamSource_ = nullptr;
};

}  // namespace bt::detail
