#pragma once

#include <optional>

#include "Bridge/Framework/Module.h"
#include "Bridge/TrackingJson/DetectorSetup.h"
#include "Core/Seeding/SeedFinder.h"

namespace bt {

class SeedFinderModule final : public Module {
public:
  struct Config : SeedingConfig {
    bool masked = false;

    void describe(Schema& schema) {
      schema.field(
          "combinations", combinations,
          "Lists of 3 or 4 layers, from the inside out; without any they follow from the next three keys");
      schema.field("layers", layers,
                   "Layers to combine; without any the pixel layers, or all if there are none");
      schema.field("sizes", sizes, "Layers in a seed").range(3, 4);
      schema.field("spare_layers", spareLayers, "Layers that a track may cross without a hit in its seed")
          .range(0, 8);
      schema.field("min_pt", minPt, "Softest track sought").unit("GeV").above(0);
      schema.field("max_eta", maxEta, "Largest abs(eta) sought").above(0).atMost(8);
      schema.field("max_d0", maxD0, "Radius of the region about the beam line").unit("mm").above(0);
      schema.field("max_z0", maxZ0, "Half length of that region").unit("mm").above(0);
      schema.field("max_chi2", maxChi2, "Cut on each hit after the second").above(0);
      schema.field("material_scale", materialScale, "Factor on the layers' material").above(0);
      schema.field("max_hit_error", maxHitError, "Hits with larger errors need a stereo partner")
          .unit("mm")
          .above(0);
      schema.field("max_window_hits", maxWindowHits, "Most hits tried in one search").range(1, 8192);
      schema.field("seeds_per_hit", seedsPerHit, "Most seeds that end in one hit").range(1, 64);
      schema.field("max_shared_hits", maxSharedHits, "Most hits that a seed shares with better ones")
          .range(0, 4);
      schema.field("algorithm", algorithm, "Number given to the seeds, and the bit of the hits' own masks")
          .atLeast(0);
      schema.field("masked", masked, "Read a HitMask, and use none of the hits that it marks as used");
    }
  };

  SeedFinderModule(const Config& config, Ports& ports, Setup& setup)
      : finder_{setup.get<DetectorSetup>().detector(), config},
        hits_{ports.reads<Hits>("hits")},
        beamSpot_{ports.readsIfPresent<BeamSpot>("beam_spot")},
        seeds_{ports.writes<Seeds>("seeds")} {
    if (config.masked) {
      mask_ = ports.reads<HitMask>("mask");
    }
  }

  void process(Batch& batch) const override {
    FoundSeeds found = finder_.find(batch.queue(), batch.get(hits_), mask_ ? &batch.get(*mask_) : nullptr,
                                    batch.get(beamSpot_));
    report(found.counts, batch);
    batch.put(seeds_, std::move(found.seeds));
  }

private:
  static void report(const SeedingCounts& counts, Batch& batch) {
    batch.count("points", counts.points);
    batch.count("doublets", counts.doublets);
    batch.count("candidates", counts.candidates);
    batch.count("seeds", counts.seeds);
    batch.count("capped_seeds", counts.cappedSeeds);
    batch.count("duplicates", counts.duplicates);
    batch.count("failed_fits", counts.failedFits);
    batch.count("capped_windows", counts.cappedWindows);
    batch.count("capped_branches", counts.cappedBranches);
    batch.count("invalid_hits", counts.invalidHits);
    if (counts.invalidHits > 0) {
      batch.warn("left out a hit that is not finite, or is on a layer that the detector lacks",
                 counts.invalidHits);
    }
  }

  SeedFinder finder_;
  Input<Hits> hits_;
  OptionalInput<BeamSpot> beamSpot_;
  std::optional<Input<HitMask>> mask_;
  Output<Seeds> seeds_;
};

}  // namespace bt
