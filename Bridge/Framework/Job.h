#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "Bridge/Framework/JobConfig.h"

namespace bt {

namespace detail {
class BuiltJob;
}

struct SharedBatch;

struct Progress {
  std::uint64_t done = 0;              ///< events, those of an earlier run included
  std::optional<std::uint64_t> total;  ///< unknown while a stream's end has not been found
  double eventsPerSecond = 0;
  double seconds = 0;  ///< since the event loop started
};

struct RunOptions {
  std::string out;  ///< the output folder; empty for none
  bool resume = false;
  /// Once this is true, the batches in flight are finished, and the files are written with the events so far.
  const std::atomic<bool>* stop = nullptr;
  /// These two are called from any of the job's threads, but never at once.
  std::function<void(const Progress&)> onProgress;
  std::function<void(const std::string&)> onWarning;
};

/// A module has thrown in one event. The message names both.
class EventError : public Error {
public:
  EventError(const std::string& message, std::uint64_t event, bool badInput)
      : Error{message}, event_{event}, badInput_{badInput} {}

  std::uint64_t event() const { return event_; }
  /// Whether the module threw an InputError.
  bool badInput() const { return badInput_; }

private:
  std::uint64_t event_;
  bool badInput_;
};

/// Modules with their set-up and threads. Jobs share nothing, so several can run in one process.
/// TBB gives no job more threads than the machine has cores, unless the program raises that limit.
class Job {
public:
  /// Builds the modules and checks their graph. Throws InputError.
  /// Once `stop` is true, a set-up that is still computing gives up with Error.
  explicit Job(JobConfig config, const std::atomic<bool>* stop = nullptr);
  ~Job();

  const JobConfig& config() const;
  /// Internal: a few lines on what each module reads, writes and follows.
  std::string graphText() const;
  /// Internal: whether a writer's file is the standard output, so that nothing else may go there.
  bool writesToStandardOutput() const;
  /// Internal: settings, as applySetting takes them, that let a job run any event alone and write no file.
  std::vector<std::string> replaySettings() const;
  /// Internal: the products in that module's lists, without events. None if there is no such module.
  SharedBatch emptyBatchOf(const std::string& label) const;

  /// Runs the events and returns the summary, whose `complete` is false if the job was stopped.
  /// After an exception, the files of an earlier job are as they were.
  Json run(const RunOptions& options = {});

  /// Internal: lends the job's set-up, device and threads to a caller that drives Core itself, one call at a
  /// time. `stop` acts as in the constructor.
  void withSetup(const std::function<void(Setup&)>& work, const std::atomic<bool>* stop = nullptr);

private:
  friend class Scan;
  explicit Job(std::unique_ptr<detail::BuiltJob> built);

  std::unique_ptr<detail::BuiltJob> job_;
};

}  // namespace bt
