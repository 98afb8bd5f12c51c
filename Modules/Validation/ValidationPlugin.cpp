#include "Bridge/Framework/Plugin.h"
#include "Bridge/TrackingJson/DetectorSetup.h"
#include "Bridge/Yoda/YodaText.h"
#include "Core/Analysis/TrackValidation.h"

namespace bt {
namespace {

Json resolutionsOf(const TrackValidation& validation, TrackerPart part) {
  Json figures;
  figures["tracks"] = validation.pulls(part, 0).total().entries;
  for (int i = 0; i < std::ssize(trackParameterNames); ++i) {
    const Moments residuals = validation.residuals(part, i).total();
    const Moments pulls = validation.pulls(part, i).total();
    if (pulls.entries > 0) {
      figures[trackParameterNames[i]] = Json::object({{"residual_mean", residuals.mean()},
                                                      {"residual_width", residuals.width()},
                                                      {"pull_mean", pulls.mean()},
                                                      {"pull_width", pulls.width()}});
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
      schema.field("min_hits", rules.minHits, "Hits that make a track count").atLeast(1);
      schema.field("min_new_hits", rules.minNewHits, "New hits that either needs besides").atLeast(0);
      schema.field("purity", rules.purity, "Least good / (good + wrong) hits of a matching track")
          .range(0, 1);
      schema.field("completeness", rules.completeness, "Share of its new hits that finds a particle")
          .range(0, 1);
      schema.field("barrel_eta", barrelEta, "Residuals of particles beyond this |eta| count as the endcaps'")
          .atLeast(0);
      schema.field("pt_edges", ptEdges, "Bin edges of the rates against pT").unit("GeV");
      schema.field("eta_edges", etaEdges, "Bin edges of the rates against eta");
      schema.check([this] {
        checkEdges("pt_edges", ptEdges);
        checkEdges("eta_edges", etaEdges);
      });
    }
  };

  TrackValidator(const Config& config, Ports& ports, Setup& setup)
      : label_{ports.label()},
        empty_{setup.get<DetectorSetup>().detector().field, config},
        tracks_{ports.reads<Tracks>("tracks")},
        hits_{ports.reads<Hits>("hits")},
        truth_{ports.reads<HitTruth>("hit_truth")},
        particles_{ports.reads<Particles>("particles")} {
    if (config.seedsGiven) {
      seeds_ = ports.readsIfPresent<Seeds>("seeds");
    }
  }

  TrackValidation emptyState() const override { return empty_; }

  void analyse(Batch& batch, TrackValidation& state) const override {
    batch.queue().noteHostFallback("track validation");
    state.add({batch.get(tracks_), batch.get(hits_), batch.get(truth_), batch.get(particles_),
               seeds_ ? batch.get(*seeds_) : nullptr});
  }

  void report(const TrackValidation& total, Report& report) const override {
    for (const auto& [name, rate] : total.namedRates()) {
      report.results[name] = rate;
    }
    for (const auto& [name, count] : total.namedCounts()) {
      report.results["counts"][name] = count;
    }
    report.results["barrel"] = resolutionsOf(total, TrackerPart::barrel);
    report.results["endcap"] = resolutionsOf(total, TrackerPart::endcap);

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
  std::optional<OptionalInput<Seeds>> seeds_;
};

}  // namespace
}  // namespace bt

BUNCHTRAIN_PLUGIN(registry) {
  registry.addSetup<bt::DetectorSetup>();
  registry.addModule<bt::TrackValidator>("TrackValidator",
                                         "Efficiency, fake and duplicate rates, residuals and pulls");
}
