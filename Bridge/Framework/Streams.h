#pragma once

// Modules for inputs and outputs that go from front to back only, such as pipes and gzip files.

#include <functional>
#include <memory>
#include <string>

#include "Bridge/Framework/Writer.h"

namespace bt {

/// Whoever waits for the other end of a pipe asks this now and then, and gives up once it is true.
using IsCancelled = std::function<bool()>;

/// Consecutive events as a StreamSource took them from its input, not yet decoded.
class RawEvents {
public:
  virtual ~RawEvents() = default;
  virtual int size() const = 0;
};

/// One pass over a StreamSource's input. Its calls never overlap, but may come from different threads.
class EventStream {
public:
  virtual ~EventStream() = default;
  /// From 1 to `count` events; none at the end, or once cancelled. An exception stops the job.
  virtual std::unique_ptr<RawEvents> take(int count) = 0;
};

/// A source whose end is found while reading. The framework takes its events in order, and has them decoded
/// for several batches at once. A job has at most one.
class StreamSource : public Source {
public:
  /// Of the input. Unless that is a regular file, it is opened only once.
  virtual std::string fileName() const = 0;
  virtual std::unique_ptr<EventStream> open(IsCancelled cancelled) const = 0;
  /// Makes the products of the batch's events, which are those of `raw` from its event `first` on.
  virtual void decode(Batch& batch, const RawEvents& raw, int first) const = 0;

  std::optional<std::uint64_t> events() const final { return std::nullopt; }
  void process(Batch& batch) const final;
};

/// A writer whose file is a series of encoded batches. They are encoded for several batches at once, and a
/// pipe gets them as they come.
class StreamWriter : public Writer {
public:
  /// PartFile::write finds the result in Batch::encoded.
  virtual std::string encode(Batch& batch) const = 0;
  /// Called in place of openPart and join, before the first event, if fileName() is a pipe or a device.
  virtual std::unique_ptr<PartFile> openStream(const std::string& path, const std::string& provenance,
                                               IsCancelled cancelled) const = 0;
};

}  // namespace bt
