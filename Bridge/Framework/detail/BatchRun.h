#pragma once

#include <atomic>
#include <exception>
#include <list>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "Bridge/Framework/SharedBatch.h"
#include "Bridge/Framework/detail/EventFeed.h"
#include "Bridge/Framework/detail/Hash.h"

namespace bt::detail {

class BatchRun;

using Tallies = std::vector<std::pair<std::string, std::int64_t>>;

/// One module's work on one batch: what Batch is a view of.
struct ModuleCall {
  BatchRun* run = nullptr;
  const Node* node = nullptr;
  std::atomic<int> parentsDone = 0;

  std::span<const std::uint64_t> events;
  std::vector<std::uint64_t> survivors;  ///< holds `events` if there are filters upstream
  std::vector<std::uint64_t> kept;       ///< by this module, if it is a filter
  std::optional<Queue> queue;
  QueueStatistics statistics;
  Tallies counters, warnings;
  AnalyserBase::AnyState state;
  std::string encoded;  ///< by a StreamWriter
  std::exception_ptr failure;
};

/// Every Batch is one of these, so that the framework can get back from it to the call.
struct BatchOfCall : Batch {
  explicit BatchOfCall(ModuleCall& own) : Batch{own}, call{own} {}

  ModuleCall& call;
};

/// One batch of consecutive events on its way through the graph.
class BatchRun {
public:
  /// `taken` covers the events, and is needed until process() has returned.
  BatchRun(BuiltJob& job, EventRange events, const TakenEvents* taken = nullptr);

  /// Runs all modules but the writers, independent ones at once. Their exceptions are kept: see failure().
  void process();
  /// The failed call that comes first in the graph's order, or null.
  const ModuleCall* failure() const;
  /// The sum of the hashes of each event of each product.
  Digest digest() const;
  /// A batch may have to wait for its turn at the writers, and should hold little meanwhile.
  void releaseUnwrittenProducts();

  /// Whether any event reaches that writer.
  bool reaches(int writer);
  /// A StreamWriter's work that need not wait for its turn. write() throws what this has met.
  void encode(int writer);
  void write(int writer, PartFile& file);

  EventRange events() const { return events_; }
  const ModuleCall& call(int node) const { return calls_[node]; }

  // For Batch.
  const BuiltJob& job() const { return job_; }
  const TakenEvents& taken() const { return *taken_; }
  /// The product, with only the call's events.
  const std::shared_ptr<Product>& productFor(const ModuleCall& call, int product);
  void put(const ModuleCall& call, int output, std::unique_ptr<Product> value);

private:
  struct Compacted {
    int product;
    const std::vector<int>* filters;
    std::shared_ptr<Product> value;
  };
  struct Tasks;

  void runFrom(int node, Tasks& tasks);
  void runModule(ModuleCall& call);
  void selectEvents(ModuleCall& call);
  void finishCall(ModuleCall& call);

  BuiltJob& job_;
  EventRange events_;
  const TakenEvents* taken_;
  std::vector<std::uint64_t> numbers_;
  std::vector<std::shared_ptr<Product>> products_;
  std::vector<ModuleCall> calls_;
  std::mutex compactedMutex_;
  std::list<Compacted> compacted_;
};

}  // namespace bt::detail
