#include "Bridge/Framework/Plugin.h"
#include "Bridge/LhcJson/Measurements.h"
#include "Bridge/Yoda/YodaText.h"
#include "Core/Analysis/Histogram.h"
#include "Core/Base/SharedLibrary.h"

namespace bt {
namespace {

void describeJets(Schema& schema, JetConfig& jets) {
  schema.field("radius", jets.radius, "R of the anti-kT algorithm").above(0).atMost(3);
  schema.field("min_pt", jets.minPt, "Softest jet kept").unit("GeV").range(0, 1e6);
  schema.field("max_rapidity", jets.maxRapidity, "Largest |y| of a jet that is kept").above(0);
  schema.field("max_eta", jets.maxEta, "Largest |eta| of the particles that are clustered")
      .above(0)
      .atMost(50);
}

void describeLeptons(Schema& schema, LeptonPairCuts& cuts) {
  schema.field("min_pt", cuts.minPt, "Of each dressed lepton").unit("GeV").range(0, 1e6);
  schema.field("max_eta", cuts.maxEta, "Largest |eta| of each").above(0);
  schema.field("min_mass", cuts.minMass, "Of the pair").unit("GeV").atLeast(0);
  schema.field("max_mass", cuts.maxMass, "Of the pair").unit("GeV").atLeast(0);
  schema.field("dressing_radius", cuts.dressingRadius, "Prompt photons this near join a lepton").range(0, 3);
  schema.check([&cuts] {
    if (cuts.maxMass <= cuts.minMass) {
      throw InputError("max_mass must be above min_mass");
    }
  });
}

class JetFinder final : public Module {
public:
  struct Config : JetConfig {
    void describe(Schema& schema) { describeJets(schema, *this); }
  };

  JetFinder(const Config& config, Ports& ports)
      : config_{config}, particles_{ports.reads<Particles>("particles")}, jets_{ports.writes<Jets>("jets")} {}

  void process(Batch& batch) const override {
    Jets jets = findVisibleJets(batch.queue(), batch.get(particles_), config_);
    batch.count("jets", jets.px.size());
    batch.put(jets_, std::move(jets));
  }

private:
  Config config_;
  Input<Particles> particles_;
  Output<Jets> jets_;
};

class LhcAnalysisModule final : public Analyser<LhcSums> {
public:
  struct Config {
    LeptonPairCuts leptons;
    JetConfig jets;
    std::vector<double> jetPtEdges{30, 40, 50, 65, 80, 100, 130, 170, 220, 300, 400, 600, 1000};
    InputFile measurements;
    double theoryError = 0.05;

    void describe(Schema& schema) {
      schema.object("leptons", "The fiducial region of the lepton pair",
                    [this](Schema& keys) { describeLeptons(keys, leptons); });
      schema.object("jets", "Jets of all that is visible but the pair",
                    [this](Schema& keys) { describeJets(keys, jets); });
      schema.field("jet_pt_edges", jetPtEdges, "Bin edges of the jets' pT").unit("GeV");
      schema.field("measurements", measurements, "File of bins and data, in place of ATLAS's Z pT and phi*");
      schema.field("theory_error", theoryError, "Relative error that chi2 puts on the prediction").atLeast(0);
      schema.check([this] { checkEdges("jet_pt_edges", jetPtEdges); });
    }
  };

  LhcAnalysisModule(const Config& config, Ports& ports)
      : label_{ports.label()},
        data_{config.measurements.path.empty() ? shippedDataFile("lhc/measurements.json")
                                               : config.measurements.path},
        cutsFitData_{!config.measurements.path.empty() || config.leptons == LeptonPairCuts{}},
        analysis_{withHistograms(config, data_)},
        theoryError_{config.theoryError},
        particles_{ports.reads<Particles>("particles")},
        info_{ports.readsIfPresent<EventInfo>("info")} {}

  LhcSums emptyState() const override { return analysis_.emptySums(); }

  void analyse(Batch& batch, LhcSums& sums) const override {
    sums = analysis_.analyse(batch.queue(), batch.get(particles_), batch.get(info_),
                             batch.eventNumbers().back());
    if (sums.crossSection && batch.isFiltered()) {
      batch.warn("the cross sections take no account of the filters; see 'Cross sections' in formats.md",
                 batch.size());
    }
    if (!cutsFitData_) {
      batch.warn("the lepton cuts are not ATLAS's, so the histograms are not compared with its data",
                 batch.size());
    } else if (sums.eventsAtOtherEnergy > 0) {
      batch.warn("the beams' energy is not that of the measurements, which are left out",
                 sums.eventsAtOtherEnergy);
    }
  }

  void report(const LhcSums& sums, Report& report) const override {
    reportFigures(sums, report.results);
    const bool compared = cutsFitData_ && sums.eventsAtOtherEnergy == 0;
    const auto measured = static_cast<int>(data_.measurements.size());
    std::vector<std::string> weights = sums.counts.variationNames();
    weights.insert(weights.begin(), "");
    for (int index = compared ? 0 : measured; index < std::ssize(analysis_.histograms()); ++index) {
      const LhcHistogram& histogram = analysis_.histograms()[index];
      if (LhcAnalysis::sumOfWeights(sums, histogram.fiducial).sumW == 0) {
        continue;
      }
      const std::string path =
          index < measured ? data_.measurements[index].path : "/" + label_ + "/" + histogram.name;
      for (int weight = 0; weight < std::ssize(weights); ++weight) {
        report.files["histograms.yoda"] +=
            yodaText({path, weights[weight], histogram.title, analysis_.predict(sums, index, weight)});
      }
      if (index < measured) {
        const LhcMeasurement& measurement = data_.measurements[index];
        report.files["histograms.yoda"] +=
            yodaText({"/REF" + path, "", measurement.credit, measurement.data()});
        compare(sums, index, report.results);
      }
    }
  }

private:
  /// The measured ones come first.
  static LhcAnalysisConfig withHistograms(const Config& config, const LhcMeasurements& data) {
    LhcAnalysisConfig result{config.leptons, config.jets, {}, data.sqrtS};
    for (const LhcMeasurement& measurement : data.measurements) {
      result.histograms.push_back(measurement.histogram());
    }
    std::ranges::move(standardLhcHistograms(config.jetPtEdges), std::back_inserter(result.histograms));
    return result;
  }

  static void reportFigures(const LhcSums& sums, Json& results) {
    const WeightedCounts::Sums all = LhcAnalysis::sumOfWeights(sums, false);
    const double share = all.sumW != 0 ? LhcAnalysis::sumOfWeights(sums, true).sumW / all.sumW : 0.0;
    results["sum_of_weights"] = all.sumW;
    results["effective_events"] = all.sumW2 > 0 ? all.sumW * all.sumW / all.sumW2 : 0.0;
    results["fiducial_share"] = share;
    results["mean_charged_multiplicity"] = LhcAnalysis::meanChargedMultiplicity(sums);
    if (sums.crossSection) {
      results["cross_section_pb"] = sums.crossSection->value;
      results["error_pb"] = sums.crossSection->error;
      results["fiducial_cross_section_pb"] = share * sums.crossSection->value;
    }
  }

  void compare(const LhcSums& sums, int index, Json& results) const {
    const std::vector<MeasuredBin> data = data_.measurements[index].data();
    std::vector<MeasuredBin> ours = analysis_.predict(sums, index);
    giveEmptyBinsAnError(ours);
    Json::List bins;
    for (std::size_t bin = 0; bin < data.size(); ++bin) {
      bins.push_back(Json::list({data[bin].low, data[bin].high, ours[bin].value / data[bin].value,
                                 ours[bin].error / data[bin].value}));
    }
    const std::string& name = analysis_.histograms()[index].name;
    results["chi2_per_bin"][name] = chiSquared(ours, data, theoryError_) / static_cast<double>(data.size());
    results["ratios"][name] = Json::list(std::move(bins));
  }

  std::string label_;
  LhcMeasurements data_;
  bool cutsFitData_;
  LhcAnalysis analysis_;
  double theoryError_;
  Input<Particles> particles_;
  OptionalInput<EventInfo> info_;
};

}  // namespace
}  // namespace bt

BUNCHTRAIN_PLUGIN(registry) {
  registry.addProduct<bt::Jets>();
  registry.addModule<bt::JetFinder>("JetFinder", "Anti-kT jets of the visible final particles");
  registry.addModule<bt::LhcAnalysisModule>(
      "LhcAnalysis", "Lepton pairs, jets and charged particles of proton collisions, beside ATLAS's Z pT");
}
