#include "Bridge/Framework/Plugin.h"
#include "Bridge/LepJson/MeasurementFile.h"
#include "Bridge/Yoda/YodaText.h"
#include "Core/Lep/LepScore.h"

namespace bt {
namespace {

double effectiveEvents(const WeightedCounts::Sums& weights) {
  return weights.sumW2 > 0 ? weights.sumW * weights.sumW / weights.sumW2 : 0.0;
}

class LepAnalysisModule final : public Analyser<LepSums> {
public:
  struct Config {
    InputFile measurements;
    double theoryError = 0.05;

    void describe(Schema& schema) {
      schema.field("measurements", measurements, "File of bins and data, in place of the shipped one");
      schema.field("theory_error", theoryError, "Relative error that chi2 puts on the prediction").atLeast(0);
    }
  };

  LepAnalysisModule(const Config& config, Ports& ports)
      : analysis_{config.measurements.path.empty() ? shippedLepMeasurements()
                                                   : readLepMeasurements(config.measurements.path)},
        theoryError_{config.theoryError},
        particles_{ports.reads<Particles>("particles")},
        info_{ports.readsIfPresent<EventInfo>("info")} {}

  LepSums emptyState() const override { return analysis_.emptySums(); }

  void analyse(Batch& batch, LepSums& sums) const override {
    sums = analysis_.analyse(batch.queue(), batch.get(particles_), batch.get(info_),
                             batch.eventNumbers().back());
    if (sums.crossSection && batch.isFiltered()) {
      batch.warn("cross_section_pb is that before the filters; see 'Cross sections' in formats.md",
                 batch.size());
    }
    if (sums.eventsWithoutBeams > 0) {
      batch.warn("an event lacks two beams of status 4, so x_p refers to half its energy",
                 sums.eventsWithoutBeams);
    }
    if (sums.eventsAtOtherEnergy > 0) {
      batch.warn("sqrt(s) is not that of the measurements, so the histograms are not compared with them",
                 sums.eventsAtOtherEnergy);
    }
  }

  void report(const LepSums& sums, Report& report) const override {
    reportFigures(sums, report.results);
    std::vector<std::string> weights = sums.counts.variationNames();
    weights.insert(weights.begin(), "");
    for (int weight = 0; weight < std::ssize(weights); ++weight) {
      for (const LepMeasurement& measurement : analysis_.measurements()) {
        report.files["histograms.yoda"] += yodaText({measurement.path, weights[weight], measurement.title,
                                                     analysis_.predict(sums, measurement, weight),
                                                     measurement.quantity == LepQuantity::multiplicity});
      }
    }
    if (sums.eventsAtOtherEnergy == 0) {
      for (const LepMeasurement& data : analysis_.measurements()) {
        report.files["histograms.yoda"] += yodaText(
            {"/REF" + data.path, "", data.credit, data.bins, data.quantity == LepQuantity::multiplicity});
      }
    }
  }

private:
  void reportFigures(const LepSums& sums, Json& results) const {
    const WeightedCounts::Sums weights = analysis_.sumOfWeights(sums);
    results["sum_of_weights"] = weights.sumW;
    results["effective_events"] = effectiveEvents(weights);
    int variation = 0;
    for (const std::string& name : sums.counts.variationNames()) {
      results["effective_events_by_weight"][name] =
          effectiveEvents(analysis_.sumOfWeights(sums, LepEvents::all, ++variation));
    }
    results["mean_charged_multiplicity"] = analysis_.meanChargedMultiplicity(sums);
    if (sums.crossSection) {
      results["cross_section_pb"] = sums.crossSection->value;
      results["error_pb"] = sums.crossSection->error;
    }
    if (weights.sumW != 0 && sums.eventsAtOtherEnergy == 0) {
      const LepScore score = scoreOf(analysis_, sums, theoryError_);
      results["chi2_median"] = score.median;
      results["chi2_mean"] = score.mean;
      for (const LepScore::Observable& observable : score.observables) {
        results["chi2_per_bin"][observable.name] = observable.chi2PerBin;
      }
    }
  }

  LepAnalysis analysis_;
  double theoryError_;
  Input<Particles> particles_;
  OptionalInput<EventInfo> info_;
};

}  // namespace
}  // namespace bt

BUNCHTRAIN_PLUGIN(registry) {
  registry.addModule<bt::LepAnalysisModule>(
      "LepAnalysis", "Event shapes, multiplicities and spectra of e+e- -> hadrons, beside LEP's data");
}
