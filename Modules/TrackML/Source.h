#pragma once

#include "Bridge/Framework/Module.h"
#include "Bridge/TrackML/EventReader.h"
#include "Bridge/TrackML/FileNames.h"
#include "Bridge/TrackingJson/DetectorSetup.h"

namespace bt::trackml {

class EventSource final : public Source {
public:
  struct Config {
    std::vector<InputFile> files;
    bool truth = true;

    void describe(Schema& schema) {
      schema.field("files", files, "One PREFIX-hits.csv, plain or gzip, for each event").required();
      schema.field("truth", truth,
                   "Also read PREFIX-particles.csv and PREFIX-truth.csv, if all events have them");
    }
  };

  EventSource(const Config& config, Ports& ports, Setup& setup)
      : reader_{setup.get<DetectorSetup>().detector()},
        hits_{ports.writes<Hits>("hits")},
        ids_{ports.writes<HitIds>("hit_ids")} {
    const auto allHave = [&](const char* kind) {
      return config.truth && std::ranges::none_of(config.files, [&](const InputFile& file) {
               return companionOf(file.path, kind).empty();
             });
    };
    if (allHave("particles")) {
      particles_ = ports.writes<Particles>("particles");
    }
    if (allHave("truth")) {
      weights_ = ports.writes<HitWeights>("hit_weights");
    }
    if (particles_ && weights_) {
      hitTruth_ = ports.writes<HitTruth>("hit_truth");
    }
    for (const InputFile& file : config.files) {
      files_.push_back({file.path, particles_ ? companionOf(file.path, "particles") : "",
                        weights_ ? companionOf(file.path, "truth") : ""});
    }
  }

  std::optional<std::uint64_t> events() const override { return files_.size(); }

  /// One event fills the lanes.
  int batchSize(Backend backend) const override { return backend == Backend::cuda ? 16 : 1; }

  void process(Batch& batch) const override {
    std::vector<Event> read;
    for (const std::uint64_t number : batch.eventNumbers()) {
      if (const int unlisted = read.emplace_back(reader_.read(files_[number])).unlistedParticleHits;
          unlisted > 0) {
        batch.warn("a hit's particle is not in the particles file", unlisted);
      }
    }
    putJoined(batch, std::optional{hits_}, read, &Event::hits);
    putJoined(batch, std::optional{ids_}, read, &Event::ids);
    putJoined(batch, particles_, read, &Event::particles);
    putJoined(batch, weights_, read, &Event::weights);
    putJoined(batch, hitTruth_, read, &Event::hitTruth);
  }

private:
  template <class P>
  static void putJoined(Batch& batch, const std::optional<Output<P>>& output, std::vector<Event>& read,
                        P Event::*member) {
    if (!output) {
      return;
    }
    if (read.size() == 1) {
      batch.put(*output, std::move(read.front().*member));
      return;
    }
    std::vector<const Product*> parts;
    parts.reserve(read.size());
    for (const Event& event : read) {
      parts.push_back(&(event.*member));
    }
    P joined;
    joinEvents(parts, joined);
    batch.put(*output, std::move(joined));
  }

  EventReader reader_;
  std::vector<EventFiles> files_;
  Output<Hits> hits_;
  Output<HitIds> ids_;
  std::optional<Output<Particles>> particles_;
  std::optional<Output<HitWeights>> weights_;
  std::optional<Output<HitTruth>> hitTruth_;
};

}  // namespace bt::trackml
