#include "Bridge/Framework/detail/EventLoop.h"

#include <tbb/parallel_pipeline.h>

#include <algorithm>
#include <chrono>
#include <new>

namespace bt::detail {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double secondsBetweenProgress = 0.1;

double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

struct Failure {
  int node = -1;
  std::string cause;
  bool badInput = false;
};

Failure describe(const Graph& graph, const ModuleCall& call) {
  const auto node =
      static_cast<int>(std::ranges::find(graph.nodes, call.node->name(), &Node::name) - graph.nodes.begin());
  try {
    std::rethrow_exception(call.failure);
  } catch (const InputError& error) {
    return {node, error.what(), true};
  } catch (const std::bad_alloc&) {
    return {node, "out of memory", false};
  } catch (const std::exception& error) {
    return {node, error.what(), false};
  } catch (...) {
    return {node, "an exception of unknown type", false};
  }
}

/// Events that have been processed together, or one that has failed.
struct Piece {
  EventRange events;
  std::unique_ptr<BatchRun> batch;  // null if it failed
  Digest digest;
  Failure failure;
};

/// One batch's passage through the pipeline. It has a single piece unless a module threw.
struct Outcome {
  std::vector<Piece> pieces;
  std::uint64_t failedEvents = 0;
  Failure batchFailure;
  std::exception_ptr fault;  // in the framework itself
};

/// A pipeline of three stages: hand out ranges of events, process them at once, retire them in order.
class EventLoop {
public:
  EventLoop(BuiltJob& job, EventRange planned, const RunOptions& options, Output& output, Totals& totals)
      : job_{job}, planned_{planned}, options_{options}, output_{output}, totals_{totals} {}

  void run() {
    EventFeed feed{job_, planned_, planned_.first + totals_.events,
                   [this] { return failed_ || (options_.stop != nullptr && *options_.stop); }};
    std::exception_ptr feedFailure;
    // No exception crosses the pipeline: TBB would cancel the other batches halfway.
    const auto handOut = [&](tbb::flow_control& control) {
      TakenEvents taken;
      try {
        taken = takeFrom(feed);
      } catch (...) {
        feedFailure = std::current_exception();
      }
      if (taken.events.size() == 0) {
        control.stop();
      }
      return taken;
    };
    const auto process = [this](const TakenEvents& taken) {
      auto outcome = std::make_shared<Outcome>();
      try {
        processOrSplit(taken, taken.events, *outcome);
      } catch (...) {
        outcome->fault = std::current_exception();
      }
      return outcome;
    };
    const auto retireOrFail = [this](const std::shared_ptr<Outcome>& outcome) {
      try {
        if (!failed_) {
          retire(*outcome);
        }
      } catch (...) {
        failure_ = std::current_exception();
        failed_ = true;
      }
    };

    for (const Node& node : job_.graph().nodes) {
      node.executor.account().nanoseconds = 0;
    }
    using Mode = tbb::filter_mode;
    tbb::parallel_pipeline(
        job_.settings().batchesInFlight.value_or(defaultBatchesInFlight()),
        tbb::make_filter<void, TakenEvents>(Mode::serial_in_order, handOut) &
            tbb::make_filter<TakenEvents, std::shared_ptr<Outcome>>(Mode::parallel, process) &
            tbb::make_filter<std::shared_ptr<Outcome>, void>(Mode::serial_in_order, retireOrFail));
    if (failure_ || feedFailure) {
      std::rethrow_exception(failure_ ? failure_ : feedFailure);
    }
    planned_ = feed.planned();
    output_.setPlanned(planned_);
    reportProgress();
    commit();
  }

private:
  /// The time spent on reading a stream is its source's.
  TakenEvents takeFrom(EventFeed& feed) const {
    const Node* source = job_.streamSource();
    const Charge charge{job_.threads(), source != nullptr ? &source->executor.account() : nullptr};
    return feed.take();
  }

  /// A few beyond one for each thread, so that a slow batch holds nobody up; more where tasks wait for a
  /// device. Each one raises the peak of the memory.
  int defaultBatchesInFlight() const {
    const int threads = job_.threads().count();
    return job_.device().isHost() ? threads + (threads + 1) / 2 : 2 * threads;
  }

  /// Halves a batch that fails until the failing events stand alone. The others lose nothing by that, since
  /// results do not depend on the batch.
  void processOrSplit(const TakenEvents& taken, EventRange events, Outcome& outcome) const {
    if (failed_ || outcome.failedEvents > job_.settings().maxFailedEvents) {
      return;
    }
    auto batch = std::make_unique<BatchRun>(job_, events, &taken);
    batch->process();
    if (batch->failure() == nullptr) {
      const Digest digest = job_.settings().digest ? batch->digest() : Digest{};
      output_.encode(*batch);
      batch->releaseUnwrittenProducts();
      outcome.pieces.push_back({events, std::move(batch), digest, {}});
      return;
    }
    const Failure failure = describe(job_.graph(), *batch->failure());
    batch.reset();
    if (events.size() == 1) {
      outcome.pieces.push_back({events, nullptr, {}, failure});
      ++outcome.failedEvents;
      return;
    }
    outcome.batchFailure = failure;
    const std::uint64_t middle = events.first + events.size() / 2;
    processOrSplit(taken, {events.first, middle}, outcome);
    processOrSplit(taken, {middle, events.end}, outcome);
  }

  void retire(Outcome& outcome) {
    if (outcome.fault) {
      std::rethrow_exception(outcome.fault);
    }
    if (outcome.batchFailure.node >= 0 && outcome.failedEvents == 0) {
      warn(outcome.batchFailure.node,
           "a batch failed, but ran in smaller pieces: " + outcome.batchFailure.cause, 1);
    }
    for (Piece& piece : outcome.pieces) {
      if (piece.batch) {
        output_.write(*piece.batch);
        count(*piece.batch);
        totals_.digest.add(piece.digest);
      } else {
        skipOrThrow(piece.events.first, piece.failure);
      }
      totals_.events += piece.events.size();
    }
    const double now = secondsSince(start_);
    if (now - lastProgress_ >= secondsBetweenProgress) {
      reportProgress();
    }
    if (now - lastCommit_ >= job_.settings().commitInterval) {
      commit();
    }
  }

  void skipOrThrow(std::uint64_t event, const Failure& failure) {
    const std::uint64_t limit = job_.settings().maxFailedEvents;
    if (totals_.failedEvents >= limit) {
      throw EventError(
          concat("module '", job_.graph().nodes[failure.node].name(), "' failed in event ", event,
                 limit > 0 ? concat(", past max_failed_events = ", limit) : "", ": ", failure.cause),
          event, failure.badInput);
    }
    totals_.countFailedEvent(event);
    warn(failure.node, "skipped an event: " + failure.cause, 1);
  }

  void count(const BatchRun& batch) {
    for (int index = 0; index < std::ssize(totals_.modules); ++index) {
      const ModuleCall& call = batch.call(index);
      ModuleTotals& module = totals_.modules[index];
      module.events += call.events.size();
      module.queue.add(call.statistics);
      for (const auto& [name, amount] : call.counters) {
        module.counters[name] += amount;
      }
      for (const auto& [text, times] : call.warnings) {
        warn(index, text, times);
      }
      if (call.state) {
        const Charge charge{job_.threads(), &call.node->executor.account()};
        call.node->as<AnalyserBase>().mergeAny(module.state.get(), call.state.get());
      }
    }
  }

  void warn(int node, const std::string& text, std::int64_t times) {
    if (totals_.modules[node].countWarning(text, times) && options_.onWarning) {
      options_.onWarning(concat("module '", job_.graph().nodes[node].name(), "': ", text));
    }
  }

  void reportProgress() {
    lastProgress_ = secondsSince(start_);
    if (options_.onProgress) {
      const double rate = static_cast<double>(totals_.events - eventsBefore_) / std::max(lastProgress_, 1e-9);
      options_.onProgress({totals_.events, planned_.isOpen() ? std::nullopt : std::optional{planned_.size()},
                           rate, lastProgress_});
    }
  }

  /// Other threads go on with their batches meanwhile.
  void commit() {
    totals_.wallSeconds = wallBefore_ + secondsSince(start_);
    totals_.cpuSeconds = processCpuSeconds() + cpuOffset_;
    auto module = totals_.modules.begin();
    for (const Node& node : job_.graph().nodes) {
      (module++)->cpuSeconds += 1e-9 * static_cast<double>(node.executor.account().nanoseconds.exchange(0));
    }
    output_.commit(totals_);
    lastCommit_ = secondsSince(start_);
  }

  BuiltJob& job_;
  EventRange planned_;
  const RunOptions& options_;
  Output& output_;
  Totals& totals_;

  std::uint64_t eventsBefore_ = totals_.events;
  double wallBefore_ = totals_.wallSeconds;
  double cpuOffset_ = totals_.cpuSeconds - processCpuSeconds();
  Clock::time_point start_ = Clock::now();
  double lastProgress_ = 0, lastCommit_ = 0;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

}  // namespace

void runEventLoop(BuiltJob& job, EventRange planned, const RunOptions& options, Output& output,
                  Totals& totals) {
  EventLoop{job, planned, options, output, totals}.run();
}

}  // namespace bt::detail
