#include "Bridge/Embedding/BackgroundRun.h"

#include "Bridge/Framework/Job.h"

namespace bt {

BackgroundRun::BackgroundRun(Json job, Options options)
    : summary_{std::async(std::launch::async, [this, job = std::move(job), options = std::move(options)] {
        const auto endChannel = [](Channel* channel) { channel->end(); };
        const std::unique_ptr<Channel, decltype(endChannel)> atEnd{&channel_, endChannel};
        return run(job, options);
      })} {}

BackgroundRun::~BackgroundRun() {
  abandon();
  summary_.wait();
}

void BackgroundRun::abandon() {
  abandoned_ = true;
  channel_.abandon();
  stop();
}

Json BackgroundRun::run(const Json& job, const Options& options) {
  const auto addEmbedder = [&](Registry& registry) {
    registry.catalogs().add(Embedder::name, Embedder{&channel_, options.products});
  };
  // The event loop reports before its last commit, and warns of a skipped event before any. So an abandoned
  // job, whose channel throws, commits nothing that it has left undone.
  const auto onProgress = [&](const Progress& progress) {
    if (options.tellsProgress || abandoned_) {
      channel_.tell({.kind = Message::Kind::progress, .done = progress.done, .total = progress.total});
    }
  };
  const auto onWarning = [this](const std::string& text) { channel_.tell({Message::Kind::warning, text}); };
  Job built{JobConfig{job, addEmbedder}, &stop_};
  emptyBatch_ = built.emptyBatchOf(loopLabel);
  return built.run({options.out, options.resume, &stop_, onProgress, onWarning});
}

}  // namespace bt
