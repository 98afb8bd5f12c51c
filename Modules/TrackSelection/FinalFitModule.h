#pragma once

#include "Bridge/Framework/Module.h"
#include "Bridge/TrackingJson/DetectorSetup.h"
#include "Core/TrackSelection/FinalFitter.h"

namespace bt {

class FinalFitModule final : public Module {
public:
  struct Config : FinalFitConfig {
    void describe(Schema& schema) {
      schema.field("outlier_chi2", outlierChi2, "A hit is rejected above this chi2 against all the others")
          .above(0)
          .atMost(1e30);
      schema.field("max_outliers", maxOutliers, "Hits that a track may lose, one in each refit").range(0, 64);
      schema.field("min_hits", minHits, "Hits that a rejection must leave").atLeast(3);
    }
  };

  FinalFitModule(const Config& config, Ports& ports, Setup& setup)
      : fitter_{setup.get<DetectorSetup>().detector(), config},
        hits_{ports.reads<Hits>("hits")},
        tracks_{ports.reads<Tracks>("tracks")},
        beamSpot_{ports.readsIfPresent<BeamSpot>("beam_spot")},
        fitted_{ports.writes<Tracks>("tracks")} {}

  void process(Batch& batch) const override {
    const Tracks& tracks = batch.get(tracks_);
    FittedTracks fitted = fitter_.fit(batch.queue(), batch.get(hits_), tracks, batch.get(beamSpot_));
    batch.count("tracks", fitted.tracks.size());
    batch.count("failed_fits", tracks.size() - fitted.tracks.size());
    batch.count("outliers", fitted.outliers);
    batch.count("capped_tracks", fitted.capped);
    batch.put(fitted_, std::move(fitted.tracks));
  }

private:
  FinalFitter fitter_;
  Input<Hits> hits_;
  Input<Tracks> tracks_;
  OptionalInput<BeamSpot> beamSpot_;
  Output<Tracks> fitted_;
};

}  // namespace bt
