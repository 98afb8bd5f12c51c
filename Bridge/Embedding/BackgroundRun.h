#pragma once

#include <atomic>
#include <future>
#include <string>

#include "Bridge/Embedding/Channel.h"
#include "Bridge/Framework/Json.h"

namespace bt {

/// A job that is built and run on a thread of its own, while its owner serves its channel up to the end.
class BackgroundRun {
public:
  /// Of the module that hands batches to the owner's loop.
  static constexpr const char* loopLabel = "python_batches";

  struct Options {
    std::string out;
    bool resume = false;
    bool tellsProgress = false;
    std::map<std::string, std::shared_ptr<const Product>> products;  ///< as in Embedder
  };

  BackgroundRun(Json job, Options options);
  /// Abandons the job, and waits for its thread.
  ~BackgroundRun();

  Channel& channel() { return channel_; }

  /// Lets the batches in flight finish, and the files be written with the events so far.
  void stop() { stop_ = true; }
  /// Ends the job as an error would: the files of an earlier job stay as they were.
  void abandon();

  /// The summary, or the job's exception. Call it after the channel's last message.
  const Json& summary() const { return summary_.get(); }
  /// The products of the loop's batches, without events. Call it after the summary.
  const SharedBatch& emptyBatch() const { return emptyBatch_; }

private:
  Json run(const Json& job, const Options& options);

  Channel channel_;
  SharedBatch emptyBatch_;
  std::atomic<bool> stop_ = false, abandoned_ = false;
  std::shared_future<Json> summary_;
};

}  // namespace bt
