#include "Core/HardProcess/Adaptation.h"

#include <algorithm>
#include <functional>

#include "Core/Base/Error.h"
#include "Core/HardProcess/detail/RateSpectrum.h"
#include "Core/HardProcess/detail/TrialKernels.h"
#include "Core/PhaseSpace/DensityTrainer.h"

namespace bt {
namespace {

/// Consecutive trials, on the host. Rates that are not finite have become 0.
struct Trials {
  std::vector<int> choices;        ///< for the integration, only the row of the groups
  std::vector<float> coordinates;  ///< for the training only
  std::vector<double> weights;     ///< for the integration only
  std::vector<double> rates;
};

/// Evaluates numbered trials on any threads, and shows them to one caller in order.
class TrialRunner {
public:
  TrialRunner(Queue& queue, const Integrand& integrand, const RandomKey<>& key)
      : queue_{&queue}, integrand_{&integrand}, key_{key} {}

  std::int64_t notFinite() const { return notFinite_; }

  void run(const DensityTables& density, std::int64_t count, bool forTraining,
           const std::function<void(const Trials&)>& use) {
    constexpr std::int64_t atOnce = 1 << 18;  // a stream's trials; it bounds the memory
    for (; count > 0; count -= atOnce) {
      for (Trials& piece : runStream(density, static_cast<int>(std::min(count, atOnce)), forTraining)) {
        for (std::size_t i = 0; i < piece.rates.size(); ++i) {
          if (!isFinite(piece.rates[i])) {
            piece.rates[i] = 0;
            ++notFinite_;
          }
        }
        use(piece);
      }
    }
  }

private:
  std::vector<Trials> runStream(const DensityTables& density, int count, bool forTraining) {
    const auto halves = queue_->upload(std::vector<std::uint32_t>{nextStream_++, 0});
    const auto first = queue_->zeros<int>(1);
    const detail::TrialStreams streams{key_, halves.span().first(1), halves.span().slice(1, 1)};
    const int size = integrand_->pointsPerCall(queue_->device().backend());
    const int rows = integrand_->dimension();
    std::vector<Trials> pieces((count + size - 1) / size);
    queue_->forEachPiece(static_cast<int>(pieces.size()), [&](Queue& queue, int piece) {
      const int points = std::min(size, count - piece * size);
      auto hypercube = queue.allocate<float>(std::int64_t{rows} * points);
      queue.launch(points,
                   detail::DrawTrials{streams, {}, first, piece * size, count, points, rows, hypercube});
      const Evaluation made = integrand_->evaluate(queue, density, hypercube);
      const Span<const int> choices = made.points.choices;
      Trials& trials = pieces[piece];
      trials.choices = queue.download(forTraining ? choices : choices.first(points));
      trials.rates = queue.download(made.rates.span());
      if (forTraining) {
        trials.coordinates = queue.download(made.points.coordinates.span());
      } else {
        trials.weights = queue.download(made.weights.span());
      }
    });
    return pieces;
  }

  Queue* queue_;
  const Integrand* integrand_;
  RandomKey<> key_;
  std::uint32_t nextStream_ = 0;
  std::int64_t notFinite_ = 0;
};

std::int64_t countPositive(const std::vector<double>& rates) {
  return std::ranges::count_if(rates, [](double rate) { return rate > 0; });
}

/// Each further object brings more grids and channels, and a wider spread of weights.
std::int64_t suitableTraining(const Integrand& integrand) {
  constexpr std::int64_t byObjects[] = {0, 20'000, 30'000, 80'000, 400'000, 1'500'000};
  const std::int64_t trials = byObjects[std::min(integrand.phaseSpace().shape().objects, 5)];
  constexpr double manyGroups = 20;  // with few, each gets more of the trials
  const double factor = clamp(sqrt(static_cast<double>(integrand.terms().size()) / manyGroups), 0.4, 1.0);
  return static_cast<std::int64_t>(factor * static_cast<double>(trials));
}

SamplingDensity train(TrialRunner& runner, const Integrand& integrand, std::int64_t budget,
                      std::int64_t& trials) {
  constexpr std::int64_t iterations = 12;       // of growing size
  constexpr std::int64_t patience = 4'000'000;  // trials, where the cuts let almost none pass
  DensityTrainer trainer{integrand.phaseSpace(), integrand.phaseSpace().flatDensity(integrand.terms())};
  for (std::int64_t iteration = 1; iteration <= iterations; ++iteration) {
    const std::int64_t size =
        std::max<std::int64_t>(2 * budget * iteration / (iterations * (iterations + 1)), 100);
    const DensityTables density{trainer.density()};
    std::int64_t tried = 0, passed = 0;
    while (tried == 0 || (passed < size / 4 && tried < patience)) {
      const std::int64_t more = std::max(size, tried / 2);
      runner.run(density, more, true, [&](const Trials& piece) {
        trainer.add(piece.choices, piece.coordinates, piece.rates);
        passed += countPositive(piece.rates);
      });
      tried += more;
    }
    trials += tried;
    if (passed == 0) {
      throw InputError(
          concat("the cuts leave no phase space: none of ", tried, " trials of '", integrand.process().name,
                 "' passed them and had any weight. Are its partons' densities 0 at this scale?"));
    }
    trainer.update();
  }
  return trainer.density();
}

struct Moments {
  double sum = 0, sum2 = 0;

  void add(double value) {
    sum += value;
    sum2 += value * value;
  }
  double errorOfMean(double count) const { return sqrt(max(sum2 - sum * sum / count, 0.0)) / count; }
};

void integrate(TrialRunner& runner, const Integrand& integrand, const AdaptationConfig& config,
               AdaptedState& state) {
  constexpr double affordableOperations = 1e12;  // about a minute of one core
  constexpr std::int64_t fewestTrials = 20'000, fewestPassed = 100;
  // The maximum rests on the few trials above it: about this many, if the precision alone asks for fewer.
  constexpr double trialsAboveMaximum = 100;
  const std::int64_t most =
      config.mostTrials > 0
          ? config.mostTrials
          : std::max(fewestTrials, static_cast<std::int64_t>(affordableOperations / integrand.cost()));
  const DensityTables density{state.density};
  detail::RateSpectrum spectrum;
  Moments weights, rates;
  std::int64_t passed = 0;
  state.groupCrossSections.assign(state.density.groups.size(), 0);
  std::int64_t& trials = state.integrationTrials;
  for (std::int64_t more = std::min(fewestTrials, most); more > 0;) {
    runner.run(density, more, false, [&](const Trials& piece) {
      for (std::size_t i = 0; i < piece.rates.size(); ++i) {
        if (piece.rates[i] > 0) {
          ++passed;
          spectrum.add(piece.rates[i]);
          rates.add(piece.rates[i]);
          weights.add(piece.weights[i]);
          state.groupCrossSections[piece.choices[i]] += piece.weights[i];
        }
      }
    });
    trials += more;
    if (passed < fewestPassed) {
      more = std::min(trials, most - trials);
      continue;
    }
    const auto count = static_cast<double>(trials);
    state.maximum = spectrum.quantileFromTop(config.overweightShare);
    const double forPrecision = square(rates.errorOfMean(count) / (config.precision * rates.sum / count));
    const double forMaximum =
        trialsAboveMaximum * state.maximum / (max(config.overweightShare, 1e-3) * rates.sum);
    state.reachedPrecision = forPrecision <= 1;
    const double growth = max(forPrecision, forMaximum);
    more = growth <= 1
               ? 0
               : std::min(static_cast<std::int64_t>(count * clamp(growth - 1, 0.05, 1.0)) + 1, most - trials);
  }
  if (passed < fewestPassed) {
    throw InputError(concat("only ", passed, " of the integration's ", trials,
                            " trials had any weight; raise adaptation.max_trials"));
  }
  const auto count = static_cast<double>(trials);
  state.crossSection = weights.sum / count;
  state.error = weights.errorOfMean(count);
  state.meanRate = rates.sum / count;
  state.acceptance = spectrum.accepted(state.maximum) / count;
  state.passedShare = static_cast<double>(passed) / count;
  for (double& crossSection : state.groupCrossSections) {
    crossSection /= count;
  }
}

}  // namespace

void check(const AdaptedState& state, const Integrand& integrand) {
  integrand.phaseSpace().check(state.density, integrand.terms());
  const auto isShare = [](double value) { return value > 0 && value <= 1; };
  if (!isShare(state.acceptance) || !isShare(state.passedShare) || !(state.meanRate > 0) ||
      !(state.acceptance * state.maximum <= 1.001 * state.meanRate) || !(state.maximum > 0) ||
      state.groupCrossSections.size() != state.density.groups.size()) {
    throw InputError("the figures of the adapted state contradict each other");
  }
}

AdaptedState adapt(Queue& queue, const Integrand& integrand, const AdaptationConfig& config,
                   const RandomKey<>& key) {
  TrialRunner runner{queue, integrand, key};
  AdaptedState state;
  const std::int64_t budget = config.trainingTrials > 0 ? config.trainingTrials : suitableTraining(integrand);
  state.density = train(runner, integrand, budget, state.trainingTrials);
  integrate(runner, integrand, config, state);
  state.notFinite = runner.notFinite();
  return state;
}

}  // namespace bt
