#pragma once

#include <memory>

#include "Bridge/Framework/Streams.h"
#include "Bridge/Framework/detail/BuiltJob.h"

namespace bt::detail {

/// The events of one batch, with what a stream source has read for them.
struct TakenEvents {
  EventRange events;
  std::shared_ptr<const RawEvents> raw;  ///< null without such a source
};

/// Hands out a job's events in order, a batch at a time.
class EventFeed {
public:
  /// Gives those of `planned` from event `next` on.
  EventFeed(const BuiltJob& job, EventRange planned, std::uint64_t next, IsCancelled cancelled);

  /// No events at the end, or once cancelled. Throws InputError if a stream ends before the planned events.
  TakenEvents take();

  /// As given, but with its end if that was open and has been found.
  EventRange planned() const { return planned_; }

private:
  TakenEvents takeFromStream(std::uint64_t count);

  const BuiltJob& job_;
  EventRange planned_;
  std::uint64_t next_;
  std::uint64_t batchSize_ = job_.batchSize();
  IsCancelled cancelled_;
  std::unique_ptr<EventStream> stream_;
  std::uint64_t taken_ = 0;  // from the stream
};

/// Reads to the end of the source's input.
std::uint64_t countEvents(const StreamSource& source);

}  // namespace bt::detail
