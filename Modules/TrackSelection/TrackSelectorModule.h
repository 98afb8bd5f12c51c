#pragma once

#include <optional>

#include "Bridge/Framework/Module.h"
#include "Bridge/SelectionJson/ModelJson.h"
#include "Bridge/TrackingJson/DetectorSetup.h"
#include "Core/TrackSelection/TrackSelector.h"

namespace bt {

class TrackSelectorModule final : public Module {
public:
  struct Config : TrackCuts {
    InputFile model;
    bool writeFeatures = false;

    void describe(Schema& schema) {
      schema.field("model", model, "File of boosted trees; without one, only the cuts apply");
      schema.field("min_score", threshold, "Of the model: the log odds that a track is real");
      schema.field("min_hits", minHits, "Fewest hits").atLeast(0);
      schema.field("min_pt", minPt, "Softest track").unit("GeV").atLeast(0);
      schema.field("max_chi2_per_dof", maxChi2PerDof, "Largest chi2 / (2 hits - 5)").above(0);
      schema.field("max_d0", maxD0, "Largest distance from the beam line").unit("mm").above(0);
      schema.field("max_z0", maxZ0, "Largest distance in z from the beam spot").unit("mm").above(0);
      schema.field("write_features", writeFeatures,
                   "Also make the TrackFeatures of all tracks, for training");
    }
  };

  TrackSelectorModule(const Config& config, Ports& ports, Setup& setup)
      : selector_{setup.get<DetectorSetup>().detector(), config, modelIn(config.model.path)},
        hits_{ports.reads<Hits>("hits")},
        tracks_{ports.reads<Tracks>("tracks")},
        beamSpot_{ports.readsIfPresent<BeamSpot>("beam_spot")},
        selected_{ports.writes<Tracks>("tracks")} {
    if (config.writeFeatures) {
      features_ = ports.writes<TrackFeatures>("features");
    }
  }

  void process(Batch& batch) const override {
    const Tracks& tracks = batch.get(tracks_);
    SelectedTracks selected = selector_.select(batch.queue(), batch.get(hits_), tracks, batch.get(beamSpot_));
    batch.count("tracks", selected.tracks.size());
    batch.count("rejected", tracks.size() - selected.tracks.size());
    batch.put(selected_, std::move(selected.tracks));
    if (features_) {
      batch.put(*features_, std::move(selected.features));
    }
  }

private:
  static std::optional<BoostedTrees> modelIn(const std::string& path) {
    return path.empty() ? std::nullopt : std::optional{selectionModelFrom(readJsonFile(path))};
  }

  TrackSelector selector_;
  Input<Hits> hits_;
  Input<Tracks> tracks_;
  OptionalInput<BeamSpot> beamSpot_;
  Output<Tracks> selected_;
  std::optional<Output<TrackFeatures>> features_;
};

}  // namespace bt
