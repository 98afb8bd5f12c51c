#pragma once

#include <optional>

#include "Bridge/Framework/Module.h"
#include "Bridge/TrackingJson/DetectorSetup.h"
#include "Bridge/TrackingJson/IterationJson.h"
#include "Core/Tracking/TrackFinder.h"

namespace bt {

class TrackFinderModule final : public Module {
public:
  struct Config {
    JsonDocument iteration;
    bool masked = false;

    void describe(Schema& schema) {
      schema.field("iteration", iteration, "Settings with mkFit's keys, patched over the detector's default");
      schema.field("masked", masked, "Read a HitMask, and add none of the hits that it marks as used");
    }
  };

  TrackFinderModule(const Config& config, Ports& ports, Setup& setup)
      : finder_{makeFinder(config, setup.get<DetectorSetup>(), setup.catalogs())},
        hits_{ports.reads<Hits>("hits")},
        seeds_{ports.reads<Seeds>("seeds")},
        beamSpot_{ports.readsIfPresent<BeamSpot>("beam_spot")},
        tracks_{ports.writes<Tracks>("tracks")} {
    if (config.masked) {
      mask_ = ports.reads<HitMask>("mask");
    }
  }

  void process(Batch& batch) const override {
    const FinderExtras extras{mask_ ? &batch.get(*mask_) : nullptr, batch.get(beamSpot_)};
    FoundTracks found = finder_.find(batch.queue(), batch.get(hits_), batch.get(seeds_), extras);
    report(found.counts, batch);
    batch.put(tracks_, std::move(found.tracks));
  }

private:
  static TrackFinder makeFinder(const Config& config, const DetectorSetup& given, const Catalogs& catalogs) {
    const Detector& detector = given.detector();
    return {detector, patchIteration(given.defaultIteration(), config.iteration.json, detector, catalogs),
            catalogs};
  }

  static void report(const FinderCounts& counts, Batch& batch) {
    batch.count("seeds", counts.seeds);
    batch.count("tracks", counts.tracks);
    batch.count("other_algorithm", counts.otherAlgorithm);
    batch.count("invalid_seeds", counts.invalidSeeds);
    batch.count("cleaned_seeds", counts.cleanedSeeds);
    batch.count("filtered", counts.filtered);
    batch.count("failed_fits", counts.failedFits);
    batch.count("duplicates", counts.duplicates);
    batch.count("invalid_hits", counts.invalidHits);
    batch.count("outside_hits", counts.outsideHits);
    batch.count("capped_windows", counts.cappedWindows);
    batch.count("crowded_windows", counts.crowdedWindows);
    batch.count("capped_rivals", counts.cappedRivals);
    batch.count("rerouted", counts.rerouted);
    if (counts.seeds > 0 && counts.otherAlgorithm == counts.seeds) {
      batch.warn("all seeds are for other iterations; m_track_algorithm 0 takes every seed", counts.seeds);
    }
    if (counts.invalidSeeds > 0) {
      batch.warn("skipped a seed with NaN, a singular covariance or unusable hits", counts.invalidSeeds);
    }
    if (counts.outsideHits > 0) {
      batch.warn("a hit lies outside its layer: is this the right detector?", counts.outsideHits);
    }
    if (counts.invalidHits > 0) {
      batch.warn("left out a hit that is not finite, or is on a layer that the detector lacks",
                 counts.invalidHits);
    }
  }

  TrackFinder finder_;
  Input<Hits> hits_;
  Input<Seeds> seeds_;
  OptionalInput<BeamSpot> beamSpot_;
  std::optional<Input<HitMask>> mask_;
  Output<Tracks> tracks_;
};

}  // namespace bt
