#include "Bridge/Offload/Engine.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace bt::offload {
namespace {

/// In GeV, on the host. So much fills the lanes: beyond it, a thread takes on no tracks of other events,
/// whose own threads would only have to wait for them.
constexpr double fillingEnergy = 2;
/// This bounds a batch's steps, and leaves the rest of a large event to threads that wait.
constexpr double mostHostEnergy = 100;

int shareOf(int buffer, double threshold) {
  return static_cast<int>(std::ceil(buffer * threshold));
}

/// The records of the batch's tracks from `first` up to `end`, with `shift` added to their ancestors.
template <class Record>
std::vector<Record> recordsOf(const std::vector<Record>& sorted, int first, int end, int shift) {
  const auto start = [&](int ancestor) {
    return std::ranges::lower_bound(sorted, ancestor, {},
                                    [](const Record& record) { return record.lineage.ancestor; });
  };
  std::vector<Record> own(start(first), start(end));
  for (Record& record : own) {
    record.lineage.ancestor += shift;
  }
  return own;
}

}  // namespace

struct Engine::Account {
  std::deque<transport::HandedTrack> queued;  ///< the last of those submitted
  int submitted = 0;
  int running = 0;  ///< batches
  bool awaited = false;
  std::vector<Share> done;
  std::exception_ptr failure;
};

struct Engine::Batch {
  struct Piece {
    std::shared_ptr<Account> account;
    int firstAncestor, first, end;
  };
  std::vector<transport::HandedTrack> tracks;
  std::vector<Piece> pieces;
  double energy = 0;
};

Engine::Engine(const transport::HandoverTransport& transport, const OffloadConfig& config)
    : transport_{transport},
      device_{config.device},
      trackBuffer_{config.trackBuffer},
      trackLimit_{shareOf(config.trackBuffer, config.flushThreshold)},
      hitLimit_{shareOf(config.hitBuffer, config.flushThreshold)} {
  if (!device_.isHost()) {
    server_ = std::thread{[this] { serveDevice(); }};
  }
}

Engine::~Engine() {
  if (server_.joinable()) {
    {
      const Lock lock{mutex_};
      stopping_ = true;
    }
    changed_.notify_all();
    server_.join();
  }
}

EngineTotals Engine::totals() const {
  const Lock lock{mutex_};
  return totals_;
}

int Engine::submit(const std::shared_ptr<Account>& account, const transport::HandedTrack& track) {
  Lock lock{mutex_};
  if (!device_.isHost()) {
    changed_.wait(lock, [&] { return queued_ < trackBuffer_; });
  }
  if (account->queued.empty()) {
    withQueuedTracks_.push_back(account);
  }
  account->queued.push_back(track);
  const int number = account->submitted++;
  ++queued_;
  if (!device_.isHost() && queued_ >= trackLimit_) {
    changed_.notify_all();
  }
  while (device_.isHost() && queued_ >= trackLimit_) {
    run(gather(account), lock);
  }
  return number;
}

std::vector<Share> Engine::takeBack(const std::shared_ptr<Account>& account) {
  Lock lock{mutex_};
  account->awaited = true;
  if (!device_.isHost()) {
    changed_.notify_all();
  }
  while (!account->queued.empty() || account->running > 0) {
    if (device_.isHost() && queued_ > 0) {
      run(gather(account), lock);
    } else {
      changed_.wait(lock);
    }
  }
  Account finished = std::exchange(*account, {});
  lock.unlock();
  if (finished.failure) {
    std::rethrow_exception(finished.failure);
  }
  std::ranges::sort(finished.done, {}, &Share::firstAncestor);
  return std::move(finished.done);
}

void Engine::discard(const std::shared_ptr<Account>& account) {
  const Lock lock{mutex_};
  if (!account->queued.empty()) {
    queued_ -= static_cast<int>(account->queued.size());
    std::erase(withQueuedTracks_, account);
    changed_.notify_all();
  }
}

void Engine::take(const std::shared_ptr<Account>& account, double mostEnergy, Batch& batch) {
  auto& queued = account->queued;
  const int firstAncestor = account->submitted - static_cast<int>(queued.size());
  const auto first = static_cast<int>(batch.tracks.size());
  while (!queued.empty() &&
         (batch.tracks.empty() || batch.energy + queued.front().point.energy <= mostEnergy)) {
    batch.energy += queued.front().point.energy;
    batch.tracks.push_back(queued.front());
    queued.pop_front();
    --queued_;
  }
  if (const auto end = static_cast<int>(batch.tracks.size()); end > first) {
    batch.pieces.push_back({account, firstAncestor, first, end});
    ++account->running;
  }
}

Engine::Batch Engine::gather(const std::shared_ptr<Account>& own) {
  Batch batch;
  if (own) {
    take(own, mostHostEnergy, batch);
  }
  for (const std::shared_ptr<Account>& account : withQueuedTracks_) {
    take(account, own ? fillingEnergy : HUGE_VAL, batch);
  }
  std::erase_if(withQueuedTracks_, [](const auto& account) { return account->queued.empty(); });
  return batch;
}

void Engine::run(const Batch& batch, Lock& lock) {
  lock.unlock();
  transport::Histories histories;
  std::vector<Share> shares;
  std::exception_ptr failure;
  try {
    Queue queue{device_};
    histories = transport_.run(queue, batch.tracks, hitLimit_);
    for (const auto& [account, firstAncestor, first, end] : batch.pieces) {
      shares.push_back({firstAncestor, recordsOf(histories.steps, first, end, firstAncestor - first),
                        recordsOf(histories.returns, first, end, firstAncestor - first)});
    }
  } catch (...) {
    failure = std::current_exception();
  }
  const auto reactions = std::ranges::count_if(histories.returns, &transport::ReturnedTrack::reacts);

  lock.lock();
  for (std::size_t piece = 0; piece < batch.pieces.size(); ++piece) {
    Account& account = *batch.pieces[piece].account;
    --account.running;
    if (failure) {
      account.failure = failure;
    } else {
      account.done.push_back(std::move(shares[piece]));
    }
  }
  totals_.sums.add(histories.sums);
  totals_.handedTracks += std::ssize(batch.tracks);
  totals_.steps += std::ssize(histories.steps);
  totals_.returnedTracks += std::ssize(histories.returns) - reactions;
  totals_.nuclearReactions += reactions;
  ++totals_.batches;
  totals_.sharedBatches += batch.pieces.size() > 1 ? 1 : 0;
  changed_.notify_all();
}

void Engine::serveDevice() {
  Lock lock{mutex_};
  const auto isDue = [&] {
    return queued_ >= trackLimit_ ||
           std::ranges::any_of(withQueuedTracks_, [](const auto& account) { return account->awaited; });
  };
  while (true) {
    changed_.wait(lock, [&] { return stopping_ || isDue(); });
    if (stopping_) {
      return;
    }
    const Batch batch = gather(nullptr);
    changed_.notify_all();
    run(batch, lock);
  }
}

OffloadedEvent::OffloadedEvent(Engine& engine)
    : engine_{engine}, account_{std::make_shared<Engine::Account>()} {}

OffloadedEvent::~OffloadedEvent() {
  engine_.discard(account_);
}

}  // namespace bt::offload
