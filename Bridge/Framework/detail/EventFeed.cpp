#include "Bridge/Framework/detail/EventFeed.h"

#include <algorithm>

namespace bt::detail {
namespace {

constexpr int eventsPerSkip = 256;

}  // namespace

EventFeed::EventFeed(const BuiltJob& job, EventRange planned, std::uint64_t next, IsCancelled cancelled)
    : job_{job}, planned_{planned}, next_{next}, cancelled_{std::move(cancelled)} {
  if (const Node* node = job.streamSource()) {
    stream_ = node->as<StreamSource>().open(cancelled_);
  }
}

TakenEvents EventFeed::take() {
  const std::uint64_t count = cancelled_() ? 0 : std::min(batchSize_, planned_.end - next_);
  TakenEvents taken = stream_ && count > 0 ? takeFromStream(count) : TakenEvents{{next_, next_ + count}, {}};
  next_ += taken.events.size();
  return taken;
}

TakenEvents EventFeed::takeFromStream(std::uint64_t count) {
  for (bool ended = false; !ended;) {
    const bool skipping = taken_ < next_;
    std::shared_ptr<const RawEvents> raw;
    try {
      raw = stream_->take(
          static_cast<int>(skipping ? std::min<std::uint64_t>(next_ - taken_, eventsPerSkip) : count));
    } catch (const InputError&) {
      if (!cancelled_()) {  // Ctrl-C also ends the program that feeds the pipe, in mid-event
        throw;
      }
    }
    ended = !raw || raw->size() == 0;
    taken_ += ended ? 0 : raw->size();
    if (!ended && !skipping) {
      return {{next_, taken_}, std::move(raw)};
    }
  }
  if (cancelled_()) {
    return {};
  }
  const std::string has =
      concat(job_.streamSource()->as<StreamSource>().fileName(), " has ", taken_, " events");
  if (taken_ < next_ || (planned_.first > 0 && taken_ == planned_.first)) {
    throw InputError(concat("the job starts at event ", next_, ", but ", has, ", counted from 0"));
  }
  if (!planned_.isOpen()) {
    throw InputError(
        concat("the job needs ", planned_.size(), " events from event ", planned_.first, " on, but ", has));
  }
  planned_.end = taken_;
  return {};
}

std::uint64_t countEvents(const StreamSource& source) {
  const std::unique_ptr<EventStream> stream = source.open([] { return false; });
  std::uint64_t count = 0;
  while (const int taken = stream->take(eventsPerSkip)->size()) {
    count += taken;
  }
  return count;
}

}  // namespace bt::detail
