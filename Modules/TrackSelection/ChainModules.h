#pragma once

#include <optional>

#include "Bridge/Framework/Module.h"
#include "Core/Base/Error.h"
#include "Core/TrackSelection/Chaining.h"

namespace bt {

class HitMaskerModule final : public Module {
public:
  struct Config {
    bool masked = false;
    std::optional<float> minScore;

    void describe(Schema& schema) {
      schema.field("masked", masked, "Read an earlier HitMask, whose hits stay used");
      schema.field("min_score", minScore, "Tracks with a lower score leave their hits free");
    }
  };

  HitMaskerModule(const Config& config, Ports& ports)
      : minScore_{config.minScore.value_or(std::numeric_limits<float>::lowest())},
        hits_{ports.reads<Hits>("hits")},
        tracks_{ports.reads<Tracks>("tracks")},
        mask_{ports.writes<HitMask>("mask")} {
    if (config.masked) {
      earlier_ = ports.reads<HitMask>("mask");
    }
  }

  void process(Batch& batch) const override {
    batch.put(mask_, maskHits(batch.queue(), batch.get(hits_), batch.get(tracks_),
                              earlier_ ? &batch.get(*earlier_) : nullptr, minScore_));
  }

private:
  float minScore_;
  Input<Hits> hits_;
  Input<Tracks> tracks_;
  std::optional<Input<HitMask>> earlier_;
  Output<HitMask> mask_;
};

class TrackMergerModule final : public Module {
public:
  struct Config {
    std::vector<std::string> tracks;
    double sharedFraction = defaultSharedFraction;

    void describe(Schema& schema) {
      schema.field("tracks", tracks, "The modules, or label.product, whose tracks are merged").required();
      schema
          .field("shared_fraction", sharedFraction,
                 "Of two tracks that share more than this of the shorter's hits, the worse is dropped")
          .range(0, 1);
      schema.check([this] {
        if (tracks.empty()) {
          throw InputError("tracks: name at least one module");
        }
      });
    }
  };

  TrackMergerModule(const Config& config, Ports& ports)
      : sharedFraction_{config.sharedFraction},
        hits_{ports.reads<Hits>("hits")},
        merged_{ports.writes<Tracks>("tracks")} {
    for (const std::string& name : config.tracks) {
      inputs_.emplace_back(name, ports.readsList({name}));
    }
  }

  void process(Batch& batch) const override {
    std::vector<const Tracks*> parts;
    std::int64_t given = 0;
    for (const auto& [name, input] : inputs_) {
      const std::size_t before = parts.size();
      for (const NamedProduct& named : batch.get(input)) {
        if (named.info.typeName == Tracks::typeName) {
          parts.push_back(static_cast<const Tracks*>(&named.product));
          given += named.product.size();
        }
      }
      if (parts.size() == before) {
        throw InputError(concat("tracks: '", name, "' gives no Tracks"));
      }
    }
    Tracks merged = mergeTracks(batch.queue(), batch.get(hits_), parts, sharedFraction_);
    batch.count("tracks", merged.size());
    batch.count("duplicates", given - merged.size());
    batch.put(merged_, std::move(merged));
  }

private:
  double sharedFraction_;
  Input<Hits> hits_;
  std::vector<std::pair<std::string, InputList>> inputs_;
  Output<Tracks> merged_;
};

}  // namespace bt
