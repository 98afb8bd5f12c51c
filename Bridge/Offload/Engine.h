#pragma once

// Internal: one transport that serves the events of many threads.

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "Bridge/Offload/OffloadConfig.h"
#include "Core/Transport/HandoverTransport.h"

namespace bt::offload {

struct EngineTotals {
  transport::HandoverSums sums;
  std::int64_t handedTracks = 0, steps = 0, returnedTracks = 0, nuclearReactions = 0;
  std::int64_t batches = 0, sharedBatches = 0;  ///< the latter hold tracks of several events
};

/// What came of some of an event's tracks. An ancestor is the number that `submit` gave.
struct Share {
  int firstAncestor;
  std::vector<transport::ReportedStep> steps;
  std::vector<transport::ReturnedTrack> returns;
};

/// Tracks wait until enough have gathered or an event needs them. On a host backend the thread that finds it
/// so transports them; a device has a thread of its own.
class Engine {
public:
  /// The transport must outlive it, and so must it its events.
  Engine(const transport::HandoverTransport& transport, const OffloadConfig& config);
  ~Engine();

  const Device& device() const { return device_; }
  EngineTotals totals() const;

private:
  friend class OffloadedEvent;
  struct Account;
  struct Batch;
  using Lock = std::unique_lock<std::mutex>;

  int submit(const std::shared_ptr<Account>& account, const transport::HandedTrack& track);
  std::vector<Share> takeBack(const std::shared_ptr<Account>& account);
  void discard(const std::shared_ptr<Account>& account);

  Batch gather(const std::shared_ptr<Account>& own);
  void take(const std::shared_ptr<Account>& account, double mostEnergy, Batch& batch);
  /// Unlocks while it works.
  void run(const Batch& batch, Lock& lock);
  void serveDevice();

  const transport::HandoverTransport& transport_;
  Device device_;
  int trackBuffer_, trackLimit_, hitLimit_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::shared_ptr<Account>> withQueuedTracks_;
  int queued_ = 0;
  bool stopping_ = false;
  EngineTotals totals_;
  std::thread server_;
};

/// One event's dealings with the engine. It belongs to one thread. What it has not taken back when it ends is
/// dropped.
class OffloadedEvent {
public:
  explicit OffloadedEvent(Engine& engine);
  OffloadedEvent(const OffloadedEvent&) = delete;
  OffloadedEvent& operator=(const OffloadedEvent&) = delete;
  ~OffloadedEvent();

  /// Returns the track's number, which counts from 0 after each takeBack.
  int submit(const transport::HandedTrack& track) { return engine_.submit(account_, track); }
  /// Waits for all that was submitted. Read in turn, the shares are sorted by lineage, however they were cut.
  std::vector<Share> takeBack() { return engine_.takeBack(account_); }

private:
  Engine& engine_;
  std::shared_ptr<Engine::Account> account_;
};

}  // namespace bt::offload
