#include "Core/Generator/Annihilation.h"

#include <algorithm>
#include <numeric>

#include "Core/Base/Error.h"
#include "Core/Compute/EventHalves.h"
#include "Core/Compute/Primitives.h"
#include "Core/Generator/detail/AnnihilationKernels.h"
#include "Core/Generator/detail/FlavourRates.h"
#include "Core/Qcd/RunningCoupling.h"

namespace bt {
namespace {

using detail::Channels;
using detail::FlavourRates;

/// Below it hadrons come from single resonances, not from partons.
constexpr double lowestEnergy = 2;
constexpr double highestEnergy = 1e6;

double massOf(const AnnihilationConfig& config, int flavour) {
  return flavour == pdg::charm ? config.charmMass : flavour == pdg::bottom ? config.bottomMass : 0;
}

/// The margin over the quarks' own threshold keeps clear of the Coulomb pole, where one loop is not enough.
double thresholdOf(const AnnihilationConfig& config, int flavour) {
  const double mesons = flavour == pdg::charm ? qcd::openCharm : flavour == pdg::bottom ? qcd::openBottom : 0;
  return std::max({lowestEnergy, mesons, 2.02 * massOf(config, flavour)});
}

void checkParameters(const AnnihilationConfig& config) {
  if (!(config.sqrtS <= highestEnergy)) {
    throw InputError(concat("sqrt_s is ", config.sqrtS, " GeV, but must be at most ", highestEnergy));
  }
  for (const double mass : {config.charmMass, config.bottomMass}) {
    if (mass != 0 && !(mass >= 1e-3)) {
      throw InputError(concat("a quark's mass is ", mass, " GeV, but must be 0 or at least 0.001"));
    }
  }
  const bool inRange = config.alphaEm > 0 && config.zMass > 0 && config.zWidth > 0 &&
                       config.scaleFactor > 0 && config.sin2ThetaW > 0 && config.sin2ThetaW < 1;
  if (!inRange) {
    throw InputError(
        "alpha_em, z_mass, z_width and renormalisation_factor must be positive, and sin2_theta_w between 0 "
        "and 1");
  }
}

std::vector<int> openFlavours(const AnnihilationConfig& config) {
  std::vector<int> flavours = config.flavours;
  std::ranges::sort(flavours);
  if (flavours.empty() || flavours.front() < pdg::down || flavours.back() > pdg::bottom ||
      std::ranges::adjacent_find(flavours) != flavours.end()) {
    throw InputError("quarks must list one or more of the codes 1 to 5, each once");
  }
  double lowest = thresholdOf(config, flavours.front());
  for (const int flavour : flavours) {
    lowest = std::min(lowest, thresholdOf(config, flavour));
  }
  if (config.sqrtS < lowest) {
    throw InputError(concat("sqrt_s is ", config.sqrtS, " GeV, below the threshold of ", lowest,
                            " GeV for the lightest of the quarks"));
  }
  std::erase_if(flavours, [&](int flavour) { return config.sqrtS < thresholdOf(config, flavour); });
  return flavours;
}

}  // namespace

void check(const AnnihilationConfig& config) {
  checkParameters(config);
  openFlavours(config);
}

struct Annihilation::Model {
  AnnihilationConfig config;
  double alphaS = 0;
  double born = 0, total = 0, error = 0;
  Column<double> limits, weights, pdgId, mass, same, opposite, mixed;

  explicit Model(const AnnihilationConfig& settings) : config{settings} {
    checkParameters(config);
    const std::vector<int> flavours = openFlavours(config);
    alphaS = RunningCoupling{{.alphaS = config.alphaS}}.at(config.scaleFactor * config.sqrtS);
    std::vector<FlavourRates> rates;
    for (const int flavour : flavours) {
      rates.push_back(detail::flavourRates(config, flavour, massOf(config, flavour), alphaS));
      born += rates.back().born;
      total += rates.back().total;
      error += rates.back().error;
    }
    tabulateLines(flavours, rates);
    tabulateChances(rates);
  }

  void tabulateLines(const std::vector<int>& flavours, const std::vector<FlavourRates>& rates) {
    const auto tabulate = [&](Column<double>& column, const auto& valueOf) {
      int channel = 0;
      for (double& value : column.reset(Channels::perFlavour * std::ssize(rates))) {
        value = valueOf(channel++ / Channels::perFlavour);
      }
    };
    tabulate(pdgId, [&](int i) { return flavours[i]; });
    tabulate(mass, [&](int i) { return rates[i].line.mass; });
    tabulate(same, [&](int i) { return rates[i].line.same; });
    tabulate(opposite, [&](int i) { return rates[i].line.opposite; });
    tabulate(mixed, [&](int i) { return rates[i].line.mixed; });
  }

  void tabulateChances(const std::vector<FlavourRates>& rates) {
    double sum = 0;
    for (const FlavourRates& flavour : rates) {
      sum += twoPartonSize(flavour) + flavour.realBound;
    }
    // At fixed order each of a group's four events stands for all of them, and the mean weight is 1.
    const bool fixed = config.order == Order::fixedNlo;
    const double unit = fixed ? 4 * sum / total : 1;
    std::vector<double> chances, factors;
    for (const FlavourRates& flavour : rates) {
      for (const double rate : flavour.twoPartons) {
        chances.push_back(abs(rate) / sum);
        factors.push_back(copySign(unit, rate));
      }
      chances.push_back(flavour.realBound / sum);
      const double sampled = fixed ? twoPartonSize(flavour) : flavour.realBound;
      factors.push_back(sampled > 0 ? unit * flavour.realFactor / sampled : 0);
    }
    std::partial_sum(chances.begin(), chances.end(), chances.begin());
    limits = chances;
    weights = factors;
  }

  static double twoPartonSize(const FlavourRates& flavour) {
    return abs(flavour.twoPartons[0]) + abs(flavour.twoPartons[1]) + abs(flavour.twoPartons[2]);
  }

  Channels channels(Queue& queue) const {
    return {limits.on(queue), weights.on(queue),  pdgId.on(queue), mass.on(queue),
            same.on(queue),   opposite.on(queue), mixed.on(queue)};
  }
};

Annihilation::Annihilation(const AnnihilationConfig& config) : model_{std::make_unique<Model>(config)} {}

Annihilation::~Annihilation() = default;

double Annihilation::crossSection() const {
  return model_->total;
}

double Annihilation::crossSectionError() const {
  return model_->error;
}

double Annihilation::bornCrossSection() const {
  return model_->born;
}

double Annihilation::alphaS() const {
  return model_->alphaS;
}

HardEvents Annihilation::generate(Queue& queue, const RandomKey<>& key,
                                  std::span<const std::uint64_t> numbers) const {
  const AnnihilationConfig& config = model_->config;
  const int events = static_cast<int>(numbers.size());
  const auto words = uploadEventHalves(queue, numbers);
  const auto low = words.span().first(events);
  const auto high = words.span().slice(events, events);

  HardEvents made;
  EventInfo& info = made.info;
  auto pdgId = queue.allocate<int>(events);
  auto rows = queue.allocate<int>(events);
  auto momenta = queue.allocate<double>(std::int64_t{6} * events);
  auto counts = queue.zeros<int>(detail::DrawnEvents::counters);
  const detail::DrawnEvents drawn{
      config.sqrtS, pdgId, rows, momenta, info.weight.reset(queue, events), info.scale.reset(queue, events),
      counts};
  if (config.order == Order::fixedNlo) {
    queue.launch(events, detail::DrawFixedOrder{key, low, high, model_->channels(queue), drawn});
  } else {
    queue.launch(events, detail::DrawUnweighted{key, low, high, model_->channels(queue), drawn});
  }

  const Span<int> offsets = made.particles.offsets.reset(queue, events + 1);
  prefixSum(queue, rows, offsets);
  const int size = queue.read(offsets, events);
  queue.launch(events, detail::WriteHardEvents{drawn,
                                               {0, 0, 0, 0, config.charmMass, config.bottomMass},
                                               model_->total,
                                               model_->error,
                                               offsets,
                                               detail::resetParticles(queue, made.particles, size),
                                               info.crossSection.reset(queue, events),
                                               info.crossSectionError.reset(queue, events)});
  const std::span<int> infoOffsets = info.offsets.reset(events + 1);
  std::iota(infoOffsets.begin(), infoOffsets.end(), 0);
  std::ranges::fill(info.variationOffsets.reset(events + 1), 0);

  const std::vector<int> totals = queue.download(counts.span());
  made.realEmissions = size - (detail::DrawnEvents::rowsBeforePartons + 2) * events;
  made.negativeWeights = totals[detail::DrawnEvents::negative];
  made.overweights = totals[detail::DrawnEvents::overweight];
  return made;
}

}  // namespace bt
