#include "Core/DrellYan/DrellYan.h"

#include <algorithm>
#include <numeric>

#include "Core/Base/Error.h"
#include "Core/Compute/Primitives.h"
#include "Core/DrellYan/detail/EventKernels.h"
#include "Core/DrellYan/detail/SetupKernels.h"
#include "Core/Pdf/detail/Tables.h"

namespace bt {
namespace {

using namespace detail;

constexpr double lowestMass = 4, highestEnergy = 1e6;

PairModel constantsOf(const DrellYanConfig& config) {
  constexpr double picobarnGeV2 = 0.3893793721e9;
  const double sin2 = config.model.sin2ThetaW();
  const auto couplingsOf = [sin2](double charge, double isospin) {
    const double unit = 1 / sqrt(sin2 * (1 - sin2));
    return NeutralCouplings{charge, unit * (isospin - charge * sin2), -unit * charge * sin2};
  };
  PairModel model{};
  model.s = square(config.sqrtS);
  model.zMass = config.model.zMass;
  model.zWidth = config.model.zWidth;
  model.bornUnit = 4 * pi<double> / 9 / square(config.model.inverseAlpha) * picobarnGeV2;
  model.firstPeak = model.peakVariable(config.minMass);
  model.lastPeak = model.peakVariable(min(config.maxMass, config.sqrtS));
  model.lepton = couplingsOf(-1, -0.5);
  model.quarks[0] = couplingsOf(2.0 / 3, 0.5);
  model.quarks[1] = couplingsOf(-1.0 / 3, -0.5);
  model.scales = {square(config.scale.value_or(0)), square(config.renormalisationFactor),
                  square(config.factorisationFactor)};
  model.nlo = config.nlo;
  return model;
}

/// Knots a step apart that reach one beyond both ends.
std::vector<double> knotsAround(double low, double high, double step) {
  std::vector<double> knots(static_cast<std::size_t>((high - low) / step) + 4);
  for (std::size_t knot = 0; knot < knots.size(); ++knot) {
    knots[knot] = exp(low + (static_cast<double>(knot) - 1) * step);
  }
  return knots;
}

PdfGrid correctionGrid(Queue& host, const DrellYanConfig& config, const Pdf& pdf, const PairScales& scales) {
  constexpr double lastLogit = 6;
  PdfGrid grid;
  grid.x = knotsAround(2 * log(config.minMass / config.sqrtS), lastLogit, 0.2);
  std::ranges::transform(grid.x, grid.x.begin(), [](double odds) { return odds / (1 + odds); });
  grid.x.push_back(1);
  grid.q2 = knotsAround(2 * log(config.minMass), 2 * log(min(config.maxMass, config.sqrtS)), 0.4);
  const auto knots = static_cast<int>(grid.x.size() * grid.q2.size());
  const auto fractions = host.upload(grid.x);
  const auto masses2 = host.upload(grid.q2);
  auto corrections = host.allocate<double>(std::int64_t{partonRows} * knots);
  host.launch(knots, CorrectDensities{pdf.densityView(host), scales, fractions, masses2, corrections});
  for (int row = 0; row < partonRows; ++row) {
    grid.xf[row] = host.download(corrections.span().slice(row * knots, knots));
  }
  return grid;
}

/// Of a rule on the unit interval that takes every `stride`th node.
double simpsonWeight(int node, int nodes, int stride) {
  const double weight = node % stride != 0 ? 0 : node % (nodes - 1) == 0 ? 1 : node / stride % 2 == 1 ? 4 : 2;
  return weight * stride / (3 * (nodes - 1));
}

/// In the rapidity the rate fades out at both ends, and there equal weights are best.
DrellYanCrossSection integrate(const std::vector<NodeRates>& rates, int stride) {
  DrellYanCrossSection sums;
  for (int node = 0; node < std::ssize(rates); ++node) {
    const int layer = node / PairCells::nodesPerLayer;
    if (node % PairCells::nodesPerLayer / PairCells::massNodes % stride == 0) {
      const double weight = simpsonWeight(node % PairCells::massNodes, PairCells::massNodes, stride) *
                            (layer > 0 ? simpsonWeight(layer - 1, PairCells::emissionNodes, stride) : 1) *
                            stride / (PairCells::rapidityNodes - 1);
      sums.total += weight * rates[node].total;
      sums.born += weight * rates[node].born;
      sums.real += layer > 0 ? weight * rates[node].total : 0;
    }
  }
  return sums;
}

/// The largest rate at the cell's nodes, with a margin for what lies between them.
double boundOf(int cell, const std::vector<NodeRates>& rates) {
  constexpr double margin = 1.05;
  const int layer = cell / PairCells::perLayer;
  const int corner =
      2 * (cell % PairCells::masses + cell % PairCells::perLayer / PairCells::masses * PairCells::massNodes);
  double largest = 0;
  for (int inLayer = max(2 * layer - 1, 0); inLayer <= (layer > 0 ? 2 * layer + 1 : 0); ++inLayer) {
    for (int i = 0; i < 9; ++i) {
      const int node = inLayer * PairCells::nodesPerLayer + corner + i / 3 * PairCells::massNodes + i % 3;
      largest = max(largest, node < std::ssize(rates) ? rates[node].largest : 0);
    }
  }
  return margin * largest;
}

template <class T>
void fillWith(Column<T>& column, int size, std::type_identity_t<T> value) {
  std::ranges::fill(column.reset(size), value);
}

}  // namespace

void check(const DrellYanConfig& config) {
  check(config.model);
  if (!(config.minMass >= lowestMass) || !(config.minMass < config.maxMass)) {
    throw InputError(concat("min_mass is ", config.minMass, " GeV, but must be at least ", lowestMass,
                            " GeV and below max_mass, which is ", config.maxMass, " GeV"));
  }
  if (!(config.sqrtS > config.minMass) || !(config.sqrtS <= highestEnergy)) {
    throw InputError(concat("sqrt_s is ", config.sqrtS, " GeV, but must be above min_mass, which is ",
                            config.minMass, " GeV, and at most ", highestEnergy));
  }
  if (!pdg::isLepton(config.lepton) || pdg::threeCharge(config.lepton) >= 0) {
    throw InputError(concat("lepton is ", config.lepton, ", but must be 11, 13 or 15"));
  }
  const double lowestScale =
      config.scale.value_or(config.minMass) * min(config.renormalisationFactor, config.factorisationFactor);
  if (!(lowestScale >= 1)) {
    throw InputError(concat("the scales go down to ", lowestScale, " GeV, but must be at least 1 GeV"));
  }
  if (!(config.model.zWidth > 0)) {
    throw InputError("the Z needs a width");
  }
}

struct DrellYan::Model {
  DrellYanConfig config;
  std::shared_ptr<const Pdf> pdf;
  PairModel constants;
  std::optional<DensityTables> corrections;
  Column<double> bounds, limits;
  double boundIntegral = 0;  ///< pb
  DrellYanCrossSection crossSection;

  Model(const DrellYanConfig& settings, std::shared_ptr<const Pdf> densities)
      : config{settings}, pdf{std::move(densities)}, constants{constantsOf(config)} {
    Queue host{Device{{.backend = "cpu"}}};
    if (config.nlo) {
      corrections.emplace(correctionGrid(host, config, *pdf, constants.scales));
    }
    auto atNodes = host.allocate<NodeRates>(config.nlo ? PairCells::nodes : PairCells::nodesPerLayer);
    host.launch(atNodes.size(), FindPairRates{on(host), atNodes});
    const std::vector<NodeRates> rates = host.download(atNodes.span());
    crossSection = integrate(rates, 1);
    crossSection.error = abs(integrate(rates, 2).total - crossSection.total);
    if (!(crossSection.born > 0) || !isFinite(crossSection.total)) {
      throw InputError("the parton densities give no cross section at these masses and scales");
    }
    tabulateCells(rates);
  }

  void tabulateCells(const std::vector<NodeRates>& rates) {
    const std::span<double> ofCell = bounds.reset(PairCells::count);
    const std::span<double> upToCell = limits.reset(PairCells::count);
    for (int cell = 0; cell < PairCells::count; ++cell) {
      ofCell[cell] = boundOf(cell, rates);
      boundIntegral +=
          ofCell[cell] / (cell < PairCells::perLayer ? 1 : PairCells::emissions) / PairCells::perLayer;
      upToCell[cell] = boundIntegral;
    }
    std::ranges::transform(upToCell, upToCell.begin(), [this](double sum) { return sum / boundIntegral; });
  }

  PairModel on(Queue& queue) const {
    PairModel model = constants;
    model.densities = pdf->densityView(queue);
    model.coupling = pdf->alphaSView(queue);
    model.corrections = corrections ? corrections->view(&queue) : DensityView{};
    return model;
  }

  /// Fills the columns that are the same in all events.
  void describe(DrellYanEvents& made, int events) const {
    constexpr float unknownSpin = 9;
    EventInfo& info = made.info;
    HardInfo& hard = made.hardInfo;
    for (Column<int>* column : {&info.offsets, &hard.offsets}) {
      const std::span<int> offsets = column->reset(events + 1);
      std::iota(offsets.begin(), offsets.end(), 0);
    }
    fillWith(info.variationOffsets, events + 1, 0);
    fillWith(info.crossSection, events, crossSection.total);
    fillWith(info.crossSectionError, events, crossSection.error);
    fillWith(hard.process, events, 1);
    fillWith(hard.weightUnit, events, boundIntegral);
    fillWith(hard.alphaEm, events, 1 / config.model.inverseAlpha);
    fillWith(hard.pdfId, events, config.pdfId);
    fillWith(hard.spin, made.particles.pdgId.size(), unknownSpin);
  }
};

DrellYan::DrellYan(const DrellYanConfig& config, std::shared_ptr<const Pdf> pdf) {
  check(config);
  if (!pdf) {
    throw InputError("Drell-Yan events need parton densities");
  }
  model_ = std::make_unique<Model>(config, std::move(pdf));
}

DrellYan::~DrellYan() = default;

DrellYanCrossSection DrellYan::crossSection() const {
  return model_->crossSection;
}

DrellYanEvents DrellYan::generate(Queue& queue, const RandomKey<>& key,
                                  std::span<const std::uint64_t> numbers) const {
  const int events = static_cast<int>(numbers.size());
  const auto numbersOnDevice = queue.upload(numbers);
  auto drawn = queue.allocate<DrawnPair>(events);
  auto rows = queue.allocate<int>(events);
  auto counts = queue.zeros<int>(DrawPairs::counters);
  queue.launch(events, DrawPairs{key,
                                 numbersOnDevice,
                                 model_->on(queue),
                                 {model_->bounds.on(queue), model_->limits.on(queue)},
                                 drawn,
                                 rows,
                                 counts});
  const std::vector<int> totals = queue.download(counts.span());
  if (totals[DrawPairs::failed] > 0) {
    throw Error(
        concat("none of ", DrawPairs::mostTrials, " trials was accepted; narrow the range of masses"));
  }

  DrellYanEvents made;
  HardInfo& hard = made.hardInfo;
  const Span<int> offsets = made.particles.offsets.reset(queue, events + 1);
  prefixSum(queue, rows, offsets);
  prefixSum(queue, rows, hard.spinOffsets.reset(queue, events + 1));
  const int size = queue.read(offsets, events);
  const PairInfoSpans columns{made.info.weight.reset(queue, events),
                              made.info.scale.reset(queue, events),
                              hard.trials.reset(queue, events),
                              hard.factorisationScale.reset(queue, events),
                              hard.renormalisationScale.reset(queue, events),
                              hard.alphaS.reset(queue, events)};
  queue.launch(events, WritePairs{model_->config.sqrtS, model_->config.lepton, model_->constants.scales,
                                  drawn, offsets, resetParticles(queue, made.particles, size), columns});
  model_->describe(made, events);
  made.realEmissions = size - DrawnPair::bornRows * events;
  made.negativeWeights = totals[DrawPairs::negative];
  made.overweights = totals[DrawPairs::overweight];
  return made;
}

}  // namespace bt
