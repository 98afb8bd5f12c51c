#pragma once

#include "Bridge/Framework/Streams.h"

namespace bt {

/// A source of a text format. `Reader` cuts a file or pipe into `Text`, whose `events` are parsed later.
template <class Reader, class Text>
class TextSource : public StreamSource {
public:
  TextSource(const InputFile& file, const Setup& setup)
      : path_{file.path},
        batchBytes_{std::size_t{setup.device().backend() == Backend::cuda ? 256U : 8U} << 20} {}

  /// Makes the products of the batch's events, which are those of `text` from its event `first` on.
  virtual void parse(Batch& batch, const Text& text, int first) const = 0;

  std::string fileName() const final { return path_; }

  std::unique_ptr<EventStream> open(IsCancelled cancelled) const final {
    return std::make_unique<Stream>(*this, std::move(cancelled));
  }

  void decode(Batch& batch, const RawEvents& raw, int first) const final {
    parse(batch, static_cast<const Taken&>(raw).text, first);
  }

private:
  struct Taken final : RawEvents {
    explicit Taken(Text read) : text{std::move(read)} {}
    int size() const override { return static_cast<int>(text.events.size()); }

    Text text;
  };

  class Stream final : public EventStream {
  public:
    Stream(const TextSource& module, IsCancelled cancelled)
        : reader_{module.path_, std::move(cancelled)}, batchBytes_{module.batchBytes_} {}

    std::unique_ptr<RawEvents> take(int count) override {
      return std::make_unique<Taken>(reader_.read(count, batchBytes_));
    }

  private:
    Reader reader_;
    std::size_t batchBytes_;
  };

  std::string path_;
  std::size_t batchBytes_;  // of text; large events make smaller batches
};

}  // namespace bt
