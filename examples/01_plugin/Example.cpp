// A plugin with one standard function and one module: it keeps only positive tracks, and counts the charges
// of the hard ones. docs/plugins.md says how to build and run it.

#include <cmath>

#include "Bridge/Framework/Plugin.h"
#include "Core/Compute/HostAccess.h"
#include "Core/Data/Tracks.h"
#include "Core/Tracking/StandardFunctions.h"

namespace {

/// A track filter in plain host code. On a GPU, runOnHost copies the two columns that it touches.
void keepPositive(bt::Queue& queue, const bt::IterationConfig& /*iteration*/, const bt::TrackColumns& tracks,
                  bt::Span<int> keep) {
  bt::runOnHost(queue, "example:positive", [&](bt::HostAccess& host) {
    const std::span<const float> qOverPt = host.read(tracks.qOverPt);
    const std::span<int> kept = host.modify(keep);
    for (int track = 0; track < tracks.size; ++track) {
      if (qOverPt[track] < 0) {
        kept[track] = 0;
      }
    }
  });
}

class ChargeCounter final : public bt::Module {
public:
  struct Config {
    double minPt = 1;

    void describe(bt::Schema& schema) {
      schema.field("min_pt", minPt, "Softest track counted").unit("GeV").atLeast(0);
    }
  };

  ChargeCounter(const Config& config, bt::Ports& ports)
      : config_{config}, tracks_{ports.reads<bt::Tracks>("tracks")} {}

  void process(bt::Batch& batch) const override {
    std::int64_t positive = 0;
    std::int64_t negative = 0;
    for (const float qOverPt : batch.get(tracks_).qOverPt.host()) {
      if (std::abs(qOverPt) * config_.minPt <= 1) {
        ++(qOverPt > 0 ? positive : negative);
      }
    }
    batch.count("positive", positive);
    batch.count("negative", negative);
  }

private:
  Config config_;
  bt::Input<bt::Tracks> tracks_;
};

}  // namespace

BUNCHTRAIN_PLUGIN(registry) {
  registry.addModule<ChargeCounter>("ChargeCounter", "Counts the hard tracks of each charge");
  registry.catalogs().add("example:positive", bt::TrackFilter{keepPositive});
}
