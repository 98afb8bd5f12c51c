#pragma once

#include <optional>
#include <string>
#include <vector>

#include "Core/Analysis/BinLookup.h"
#include "Core/Analysis/Measurement.h"
#include "Core/Analysis/StatedCrossSection.h"
#include "Core/Analysis/WeightedCounts.h"
#include "Core/Lhc/LhcConfig.h"

namespace bt {

namespace detail {
struct LhcAxis {
  LhcQuantity quantity;
  bool fiducial;
  int firstSlot;
  BinAxis bins;
};
}  // namespace detail

struct LhcHistogram {
  std::string name;
  std::string title;
  LhcQuantity quantity = LhcQuantity::pairPt;
  bool fiducial = true;  ///< of the events with a lepton pair, and normalised to those; else of all
  std::vector<double> edges;
};

/// Those of the pair, and those of jets and charged particles both for all events and under "fiducial/".
std::vector<LhcHistogram> standardLhcHistograms(const std::vector<double>& jetPtEdges);

struct LhcAnalysisConfig {
  LeptonPairCuts leptons;
  JetConfig jets;
  std::vector<LhcHistogram> histograms = standardLhcHistograms({30, 50, 100, 200});
  double sqrtS = 13000;  ///< events at another energy are counted
};

/// What LhcAnalysis has summed. Neither the order of the events nor their grouping shows in it.
struct LhcSums {
  WeightedCounts counts;
  std::int64_t eventsAtOtherEnergy = 0;
  std::optional<StatedCrossSection> crossSection{};

  /// Throws InputError if the bins or the variation weights differ.
  void merge(const LhcSums& other);
  std::string save() const;
  /// Into empty sums. Throws InputError if the bytes do not fit.
  void load(std::string_view bytes);
};

/// Lepton pairs, jets and charged particles of proton collisions; see docs/lhc-analysis.md.
class LhcAnalysis {
public:
  /// Throws InputError for edges that do not rise.
  explicit LhcAnalysis(LhcAnalysisConfig config = {});

  const std::vector<LhcHistogram>& histograms() const { return config_.histograms; }

  LhcSums emptySums() const { return {WeightedCounts{slots_}}; }
  /// Without `info` every weight is 1. `lastEvent` is the number of the batch's last event.
  LhcSums analyse(Queue& queue, const Particles& particles, const EventInfo* info = nullptr,
                  std::uint64_t lastEvent = 0) const;

  /// One of histograms(), for each event and unit of x. Weight 0 is the nominal one; the variations follow.
  std::vector<MeasuredBin> predict(const LhcSums& sums, int histogram, int weight = 0) const;
  static WeightedCounts::Sums sumOfWeights(const LhcSums& sums, bool fiducial, int weight = 0);
  /// Over all events; 0 without any weight.
  static double meanChargedMultiplicity(const LhcSums& sums);

private:
  LhcAnalysisConfig config_;
  int slots_;
  Column<detail::LhcAxis> axes_;
  Column<double> binEdges_;
  Column<int> binGuesses_;
};

/// Anti-kT jets of the final particles, less neutrinos.
Jets findVisibleJets(Queue& queue, const Particles& particles, const JetConfig& config);

}  // namespace bt
