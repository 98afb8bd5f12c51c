#pragma once

#include <cstdint>

#include "Bridge/Framework/Module.h"
#include "Bridge/TrackingJson/DetectorSetup.h"
#include "Core/Tracking/TrackFitter.h"

namespace bt {

class TrackFitterModule final : public Module {
public:
  enum class Lists : std::uint8_t { tracks, seeds, hitGroups };

  struct Config {
    Lists lists = Lists::tracks;

    void describe(Schema& schema) {
      schema.choice("lists", lists,
                    {{"tracks", Lists::tracks}, {"seeds", Lists::seeds}, {"hit_groups", Lists::hitGroups}},
                    "The product whose lists of hits are fitted");
    }
  };

  TrackFitterModule(const Config& config, Ports& ports, Setup& setup)
      : fitter_{setup.get<DetectorSetup>().detector()},
        hits_{ports.reads<Hits>("hits")},
        lists_{readsLists(config.lists, ports)},
        tracks_{ports.writes<Tracks>("tracks")} {}

  void process(Batch& batch) const override {
    const auto& lists = static_cast<const HitLists&>(batch.get(lists_));
    Tracks tracks = fitter_.fit(batch.queue(), batch.get(hits_), lists);
    batch.count("tracks", tracks.size());
    batch.count("failed_fits", lists.size() - tracks.size());
    batch.put(tracks_, std::move(tracks));
  }

private:
  static AnyInput readsLists(Lists lists, Ports& ports) {
    if (lists == Lists::seeds) {
      return ports.reads<Seeds>("seeds");
    }
    if (lists == Lists::hitGroups) {
      return ports.reads<HitGroups>("hit_groups");
    }
    return ports.reads<Tracks>("tracks");
  }

  TrackFitter fitter_;
  Input<Hits> hits_;
  AnyInput lists_;
  Output<Tracks> tracks_;
};

}  // namespace bt
