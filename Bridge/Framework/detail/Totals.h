#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "Bridge/Framework/detail/BatchRun.h"

namespace bt::detail {

struct ModuleTotals {
  std::uint64_t events = 0;
  double cpuSeconds = 0;
  std::map<std::string, std::int64_t> counters, warnings;
  QueueStatistics queue;
  AnalyserBase::AnyState state;

  /// Returns whether the text is new. Past a limit on distinct texts, the rest share one count.
  bool countWarning(const std::string& text, std::int64_t times);
};

/// All that adds up over a job's events. It saves and loads exactly, and merges across shards.
struct Totals {
  explicit Totals(const Graph& graph);
  Totals(const Graph& graph, const Json& saved);

  std::uint64_t events = 0;
  std::uint64_t failedEvents = 0;
  std::vector<std::uint64_t> firstFailedEvents;
  Digest digest;
  double initSeconds = 0, wallSeconds = 0, cpuSeconds = 0;
  std::set<std::string> backends, instructionSets;
  int threads = 0, batchSize = 0;
  std::vector<ModuleTotals> modules;  ///< one for each node of the graph

  void countFailedEvent(std::uint64_t event);
  /// `later` covers the events that follow these.
  void add(const Graph& graph, const Totals& later);
  Json save(const Graph& graph) const;
};

}  // namespace bt::detail
