#include "Bridge/Framework/Plugin.h"
#include "Bridge/TrackingJson/DetectorSetup.h"
#include "Bridge/Yoda/YodaText.h"
#include "Core/Analysis/TrackValidation.h"
#include "Core/Base/Error.h"

namespace bt {
namespace {

/// Without the underflow and the overflow.
Moments coreOf(const Histogram& histogram) {
  Moments core;
  for (std::size_t bin = 1; bin + 1 < histogram.bins().size(); ++bin) {
    core.merge(histogram.bins()[bin]);
  }
  return core;
}

double ratio(std::int64_t part, std::int64_t whole) {
  return whole != 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

Json resolutionsOf(const TrackValidation& validation, TrackerPart part) {
  Json figures;
  figures["tracks"] = validation.pulls(part, 0).total().entries;
  for (int i = 0; i < std::ssize(trackParameterNames); ++i) {
    const Moments residuals = validation.residuals(part, i).total();
    const Moments pulls = validation.pulls(part, i).total();
    const Moments core = coreOf(validation.pulls(part, i));
    if (pulls.entries > 0) {
      figures[trackParameterNames[i]] =
          Json::object({{"residual_mean", residuals.mean()},
                        {"residual_width", residuals.width()},
                        {"pull_mean", pulls.mean()},
                        {"pull_width", pulls.width()},
                        {"pull_core_width", core.width()},
                        {"pull_tail_share", ratio(pulls.entries - core.entries, pulls.entries)}});
    }
  }
  return figures;
}

class TrackValidator final : public Analyser<TrackValidation> {
public:
  struct Config : TrackValidationConfig {
    bool seedsGiven = true;

    void describe(Schema& schema) {
      schema.field("seeds_given", seedsGiven,
                   "Hits in the job's seeds earn a track nothing; if false, all hits are new");
      schema.field("min_layers", rules.minLayers, "Layers with a hit that make a particle findable")
          .atLeast(1);
      schema.field("min_particle_hits", rules.minParticleHits, "Hits that a findable particle needs besides")
          .atLeast(0);
      schema.field("min_hits", rules.minHits, "Hits that make a track count").atLeast(1);
      schema.field("min_new_hits", rules.minNewHits, "New hits that either needs besides").atLeast(0);
      schema.field("purity", rules.purity, "Least good / (good + wrong) hits of a matching track")
          .range(0, 1);
      schema.field("completeness", rules.completeness, "Share of its new hits that finds a particle")
          .range(0, 1);
      schema.field("min_pt", acceptance.minPt, "Softest particle and track that count")
          .unit("GeV")
          .atLeast(0);
      schema.field("max_eta", acceptance.maxEta, "Largest |eta| of particles and tracks that count").above(0);
      schema.field("min_radius", acceptance.minRadius, "Particles must be made this far from the beam line")
          .unit("mm")
          .atLeast(0);
      schema.field("max_radius", acceptance.maxRadius, "Particles must be made within this of the beam line")
          .unit("mm")
          .atLeast(0);
      schema.field("parents", acceptance.parents, "PDG codes, of which a particle's mother must have one");
      schema.choice("state", statePoint,
                    {{"first_hit", StatePoint::firstHit}, {"perigee", StatePoint::perigee}},
                    "Where the tracks' states are given; FinalFit's are at the perigee");
      schema.field("barrel_eta", barrelEta, "Residuals of particles beyond this |eta| count as the endcaps'")
          .atLeast(0);
      schema.field("pt_edges", ptEdges, "Bin edges of the rates against pT").unit("GeV");
      schema.field("eta_edges", etaEdges, "Bin edges of the rates against eta");
      schema.check([this] {
        checkEdges("pt_edges", ptEdges);
        checkEdges("eta_edges", etaEdges);
        if (acceptance.maxRadius.value_or(acceptance.minRadius) < acceptance.minRadius) {
          throw InputError("max_radius is below min_radius");
        }
      });
    }
  };

  TrackValidator(const Config& config, Ports& ports, Setup& setup)
      : label_{ports.label()},
        empty_{setup.get<DetectorSetup>().detector(), config},
        tracks_{ports.reads<Tracks>("tracks")},
        hits_{ports.reads<Hits>("hits")},
        truth_{ports.reads<HitTruth>("hit_truth")},
        particles_{ports.reads<Particles>("particles")},
        beamSpot_{ports.readsIfPresent<BeamSpot>("beam_spot")} {
    if (config.seedsGiven) {
      seeds_ = ports.readsIfPresent<Seeds>("seeds");
    }
  }

  TrackValidation emptyState() const override { return empty_; }

  void analyse(Batch& batch, TrackValidation& state) const override {
    batch.queue().noteHostFallback("track validation");
    state.add({batch.get(tracks_), batch.get(hits_), batch.get(truth_), batch.get(particles_),
               seeds_ ? batch.get(*seeds_) : nullptr, batch.get(beamSpot_)});
  }

  void report(const TrackValidation& total, Report& report) const override {
    for (const auto& [name, rate] : total.namedRates()) {
      report.results[name] = rate;
    }
    if (!seeds_) {
      report.results.erase("seeded_efficiency");
    }
    for (const auto& [name, count] : total.namedCounts()) {
      report.results["counts"][name] = count;
    }
    report.results["barrel"] = resolutionsOf(total, TrackerPart::barrel);
    report.results["endcap"] = resolutionsOf(total, TrackerPart::endcap);
    report.results["tilted"] = resolutionsOf(total, TrackerPart::tilted);
    for (const auto& [algorithm, share] : total.byAlgorithm()) {
      report.results["by_algorithm"][std::to_string(algorithm)] =
          Json::object({{"efficiency", ratio(share.found, total.counts().findable)},
                        {"tracks", share.tracks},
                        {"fake_rate", ratio(share.fake, share.tracks)},
                        {"duplicate_rate", ratio(share.duplicate, share.tracks)}});
    }

    std::string& text = report.files["histograms.yoda"];
    for (const Estimate& curve : total.rateCurves()) {
      text += yodaText(label_, curve);
    }
    for (const Histogram& histogram : total.histograms()) {
      text += yodaText(label_, histogram);
    }
  }

private:
  std::string label_;
  TrackValidation empty_;
  Input<Tracks> tracks_;
  Input<Hits> hits_;
  Input<HitTruth> truth_;
  Input<Particles> particles_;
  OptionalInput<BeamSpot> beamSpot_;
  std::optional<OptionalInput<Seeds>> seeds_;
};

class TrackLabeller final : public Module {
public:
  struct Config {
    double purity = MatchingRules{}.purity;

    void describe(Schema& schema) {
      schema.field("purity", purity, "Share of a track's hits that must be one particle's").range(0, 1);
    }
  };

  TrackLabeller(const Config& config, Ports& ports)
      : purity_{config.purity},
        tracks_{ports.reads<Tracks>("tracks")},
        hits_{ports.reads<Hits>("hits")},
        truth_{ports.reads<HitTruth>("hit_truth")},
        particles_{ports.reads<Particles>("particles")},
        labels_{ports.writes<TrackTruth>("track_truth")} {}

  void process(Batch& batch) const override {
    batch.queue().noteHostFallback("track labelling");
    batch.put(labels_,
              labelTracks({batch.get(tracks_), batch.get(hits_), batch.get(truth_), batch.get(particles_)},
                          purity_));
  }

private:
  double purity_;
  Input<Tracks> tracks_;
  Input<Hits> hits_;
  Input<HitTruth> truth_;
  Input<Particles> particles_;
  Output<TrackTruth> labels_;
};

}  // namespace
}  // namespace bt

BUNCHTRAIN_PLUGIN(registry) {
  registry.addSetup<bt::DetectorSetup>();
  registry.addModule<bt::TrackValidator>("TrackValidator",
                                         "Efficiency, fake and duplicate rates, residuals and pulls");
  registry.addProduct<bt::TrackTruth>();
  registry.addModule<bt::TrackLabeller>("TrackLabeller", "Says which particle each track is, if any");
}
