#include "Core/Lhc/LhcAnalysis.h"

#include <array>

#include "Core/Analysis/Histogram.h"
#include "Core/Compute/Primitives.h"
#include "Core/Lhc/detail/LhcKernels.h"

namespace bt {
namespace {

using detail::LhcSlot;

constexpr std::int64_t savedVersion = 1;

Jets clusterFinalState(Queue& queue, const Particles& particles, const JetConfig& config,
                       Span<const int> leftOut, Span<int> chargedCounts) {
  const Span<const int> offsets = particles.offsets.on(queue);
  auto rows = queue.allocate<int>(particles.status.size());
  auto counts = queue.allocate<int>(particles.events());
  const double largestSlope = (exp(config.maxEta) - exp(-config.maxEta)) / 2;
  queue.launch(particles.events(), detail::ListJetInputs{offsets, detail::readParticles(queue, particles),
                                                         leftOut, largestSlope, rows, counts, chargedCounts});
  return findAntiKtJets(queue, EventTiles{queue, particles, {offsets, counts, rows}}, config);
}

}  // namespace

std::vector<LhcHistogram> standardLhcHistograms(const std::vector<double>& jetPtEdges) {
  using enum LhcQuantity;
  std::vector<LhcHistogram> histograms{
      {"z_pt", "pT of the lepton pair [GeV]", pairPt, true, evenEdges(50, 0, 200)},
      {"z_rapidity", "|y| of the lepton pair", pairRapidity, true, evenEdges(12, 0, 2.4)},
      {"z_mass", "mass of the lepton pair [GeV]", pairMass, true, evenEdges(50, 66, 116)}};
  for (const bool fiducial : {false, true}) {
    const auto add = [&](const char* name, const char* title, LhcQuantity quantity,
                         std::vector<double> edges) {
      histograms.push_back(
          {std::string{fiducial ? "fiducial/" : ""} + name, title, quantity, fiducial, std::move(edges)});
    };
    add("jets", "number of jets", jets, evenEdges(11, -0.5, 10.5));
    add("leading_jet_pt", "pT of the leading jet [GeV]", leadingJetPt, jetPtEdges);
    add("second_jet_pt", "pT of the second jet [GeV]", secondJetPt, jetPtEdges);
    add("leading_jet_rapidity", "|y| of the leading jet", leadingJetRapidity, evenEdges(11, 0, 4.4));
    add("charged_multiplicity", "number of charged particles", chargedMultiplicity,
        evenEdges(60, -0.5, 359.5));
  }
  return histograms;
}

void LhcSums::merge(const LhcSums& other) {
  counts.merge(other.counts);
  eventsAtOtherEnergy += other.eventsAtOtherEnergy;
  keepLatest(crossSection, other.crossSection);
}

std::string LhcSums::save() const {
  SumsWriter words;
  words.put(savedVersion);
  words.put(eventsAtOtherEnergy);
  saveCrossSection(crossSection, words);
  counts.save(words);
  return words.bytes();
}

void LhcSums::load(std::string_view bytes) {
  SumsReader words{bytes};
  words.expect(savedVersion);
  eventsAtOtherEnergy = words.nextCount();
  crossSection = loadCrossSection(words);
  counts.load(words);
  words.expectEnd();
}

LhcAnalysis::LhcAnalysis(LhcAnalysisConfig config) : config_{std::move(config)}, slots_{LhcSlot::count} {
  BinTables tables;
  std::vector<detail::LhcAxis> axes;
  for (const LhcHistogram& histogram : config_.histograms) {
    checkEdges(histogram.name, histogram.edges);
    axes.push_back({histogram.quantity, histogram.fiducial, slots_, tables.add(histogram.edges)});
    slots_ += static_cast<int>(histogram.edges.size()) + 1;
  }
  axes_ = axes;
  binEdges_ = tables.edges;
  binGuesses_ = tables.guesses;
}

LhcSums LhcAnalysis::analyse(Queue& queue, const Particles& particles, const EventInfo* info,
                             std::uint64_t lastEvent) const {
  LhcSums sums = emptySums();
  const int events = particles.events();
  if (events == 0) {
    return sums;
  }
  const int rows = particles.status.size();
  const Span<const int> offsets = particles.offsets.on(queue);
  auto leptons = queue.allocate<int>(rows);
  auto dressed = queue.allocate<detail::Momentum>(rows);
  auto inPair = queue.allocate<int>(rows);
  auto pairs = queue.allocate<detail::LeptonPair>(events);
  auto atOtherEnergy = queue.zeros<int>(1);
  queue.launch(events,
               detail::FindLeptonPairs{offsets, detail::readParticles(queue, particles), config_.leptons,
                                       config_.sqrtS, leptons, dressed, inPair, pairs, atOtherEnergy});

  auto chargedCounts = queue.allocate<int>(events);
  const Jets jets = clusterFinalState(queue, particles, config_.jets, inPair, chargedCounts);

  auto starts = queue.allocate<int>(events);
  auto counts = queue.allocate<int>(events);
  auto slots = queue.allocate<int>(std::int64_t{events} * (axes_.size() + 1));
  queue.launch(events, detail::BinLhcEvents{
                           pairs, chargedCounts, jets.offsets.on(queue), jets.energy.on(queue),
                           jets.px.on(queue), jets.py.on(queue), jets.pz.on(queue), axes_.on(queue),
                           BinLookup{binEdges_.on(queue), binGuesses_.on(queue)}, starts, counts, slots});
  auto chargedSlots = queue.allocate<int>(rows);
  fill(queue, chargedSlots, LhcSlot::chargedParticles);
  sums.counts.add(queue, {Fills{starts, counts, slots}, Fills{offsets, chargedCounts, chargedSlots}}, info);
  sums.eventsAtOtherEnergy = queue.read(atOtherEnergy.span(), 0);
  sums.crossSection = crossSectionOf(queue, info, lastEvent);
  return sums;
}

std::vector<MeasuredBin> LhcAnalysis::predict(const LhcSums& sums, int histogram, int weight) const {
  const std::vector<double>& edges = config_.histograms[histogram].edges;
  const detail::LhcAxis& axis = axes_.host()[histogram];
  const double norm = sumOfWeights(sums, axis.fiducial, weight).sumW;
  std::vector<MeasuredBin> prediction;
  for (int bin = 1; bin < std::ssize(edges); ++bin) {
    const auto [sumW, sumW2] = sums.counts.sums(weight, std::array{axis.firstSlot + bin});
    const double scale = norm != 0 ? 1 / (norm * (edges[bin] - edges[bin - 1])) : 0;
    prediction.push_back({edges[bin - 1], edges[bin], sumW * scale, sqrt(sumW2) * abs(scale)});
  }
  return prediction;
}

WeightedCounts::Sums LhcAnalysis::sumOfWeights(const LhcSums& sums, bool fiducial, int weight) {
  const std::array<int, 2> slots{LhcSlot::withPair, LhcSlot::withoutPair};
  return sums.counts.sums(weight, std::span{slots}.first(fiducial ? 1 : 2));
}

double LhcAnalysis::meanChargedMultiplicity(const LhcSums& sums) {
  const double norm = sumOfWeights(sums, false).sumW;
  return norm != 0 ? sums.counts.sums(0, std::array<int, 1>{LhcSlot::chargedParticles}).sumW / norm : 0;
}

Jets findVisibleJets(Queue& queue, const Particles& particles, const JetConfig& config) {
  auto chargedCounts = queue.allocate<int>(particles.events());
  return clusterFinalState(queue, particles, config, {}, chargedCounts);
}

}  // namespace bt
