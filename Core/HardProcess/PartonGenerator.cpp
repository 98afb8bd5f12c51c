#include "Core/HardProcess/PartonGenerator.h"

#include <algorithm>
#include <limits>

#include "Core/Base/Error.h"
#include "Core/Compute/EventHalves.h"
#include "Core/HardProcess/detail/EventKernels.h"
#include "Core/HardProcess/detail/ProcessModel.h"

namespace bt {
namespace {

const SamplingDensity& checkedDensity(const Integrand& integrand, const AdaptedState& state) {
  check(state, integrand);
  return state.density;
}

/// Trials for each open event in one round. Those after an accepted one are wasted, and so are idle lanes.
int trialsPerRound(int open, int pointsPerCall, double acceptance) {
  constexpr double mostInRound = 1 << 22;
  // A small part of a call takes hardly less time than a round without work. It saves the many last rounds.
  const double spare = min(pointsPerCall / 16.0 / open, 8 / acceptance);
  const double trials = max(clamp(1.0 * pointsPerCall / open, 0.1 / acceptance, 1 / acceptance), spare);
  return std::max(1, static_cast<int>(min(trials, mostInRound / open)));
}

void fillOffsets(Column<int>& offsets, int events, int step) {
  int next = 0;
  for (int& offset : offsets.reset(events + 1)) {
    offset = std::exchange(next, next + step);
  }
}

}  // namespace

struct PartonGenerator::Accepted {
  Buffer<std::uint32_t> halves;
  detail::TrialStreams streams;
  Buffer<int> trials;  ///< the number of each event's accepted one
  Buffer<double> rates;
  std::int64_t notFinite = 0;
};

PartonGenerator::PartonGenerator(Integrand integrand, AdaptedState state, PartonEventConfig config)
    : integrand_{std::move(integrand)},
      state_{std::move(state)},
      config_{std::move(config)},
      density_{checkedDensity(integrand_, state_)} {}

PartonGenerator::Accepted PartonGenerator::findAccepted(Queue& queue, const RandomKey<>& key,
                                                        std::span<const std::uint64_t> numbers) const {
  using detail::TakeFirstAccepted;
  const int events = static_cast<int>(numbers.size());
  Accepted found{
      uploadEventHalves(queue, numbers), {}, queue.zeros<int>(events), queue.allocate<double>(events)};
  found.streams = {key, found.halves.span().first(events), found.halves.span().slice(events, events)};

  const int size = integrand_.pointsPerCall(queue.device().backend());
  const int dimension = integrand_.dimension();
  Buffer<int> open;
  std::int64_t trialsEach = 0;
  for (int left = events; left > 0;) {
    const int perStream = trialsPerRound(left, size, acceptance());
    trialsEach += perStream;
    if (trialsEach > std::numeric_limits<int>::max()) {
      throw Error("none of an event's 2^31 trials was accepted; adapt for longer, or make weighted events");
    }
    const int count = left * perStream;
    const int pieces = std::max(1, count / size);
    auto verdicts = queue.allocate<double>(count);
    queue.forEachPiece(pieces, [&](Queue& own, int piece) {
      const auto startOf = [&](int index) { return static_cast<int>(std::int64_t{count} * index / pieces); };
      const int start = startOf(piece);
      const int points = startOf(piece + 1) - start;
      auto uniforms = own.allocate<float>(std::int64_t{dimension + 1} * points);
      own.launch(points, detail::DrawTrials{found.streams, open, found.trials, start, perStream, points,
                                            dimension + 1, uniforms});
      const Evaluation made = integrand_.evaluate(own, density_, uniforms.span().first(dimension * points));
      own.launch(points,
                 detail::JudgeTrials{maximum(), made.rates, uniforms.span().slice(dimension * points, points),
                                     verdicts.span().slice(start, points)});
    });
    auto nextOpen = queue.allocate<int>(left);
    auto counts = queue.zeros<int>(TakeFirstAccepted::counters);
    queue.launch(left,
                 TakeFirstAccepted{open, perStream, verdicts, found.trials, found.rates, nextOpen, counts});
    const std::vector<int> totals = queue.download(counts.span());
    left = totals[TakeFirstAccepted::stillOpen];
    found.notFinite += totals[TakeFirstAccepted::notFinite];
    open = std::move(nextOpen);
  }
  return found;
}

void PartonGenerator::writeEvents(Queue& queue, const Accepted& accepted, PartonEvents& made) const {
  const detail::ProcessModel& model = integrand_.model();
  const int events = accepted.trials.size();
  const int dimension = integrand_.dimension();
  auto hypercube = queue.allocate<float>(std::int64_t{dimension} * events);
  queue.launch(events,
               detail::DrawTrials{accepted.streams, {}, accepted.trials, 0, 1, events, dimension, hypercube});
  const PhaseSpacePoints points = model.space.map(queue, density_, hypercube);
  const detail::ScaleTerms terms = model.scaleTerms(queue, points);

  const auto groupOffsets = queue.upload(points.groupOffsets);
  const Span<const Packed<int>> members = model.members.on(queue);
  auto chosen = queue.allocate<int>(events);
  auto luminosities = queue.allocate<double>(events);
  auto uniforms = queue.allocate<double>(std::int64_t{2} * events);
  queue.launch(events, detail::ChooseMembers{accepted.streams, accepted.trials, points.order, groupOffsets,
                                             model.memberOffsets.on(queue), members, terms.densities, chosen,
                                             luminosities, uniforms});

  const detail::EventRows rows{model.state().hadronBeams, model.state().hasBoson, model.space.legs()};
  const std::int64_t cells = std::int64_t{rows.legs} * events;
  auto colours = queue.allocate<int>(cells);
  auto anticolours = queue.allocate<int>(cells);
  auto helicities = queue.allocate<int>(cells);
  for (int group = 0; group < model.groups(); ++group) {
    const PointMomenta momenta = model.momentaOf(points, group);
    const int first = points.groupOffsets[group];
    const auto ofGroup = [&](Buffer<int>& table) { return table.span().slice(first, table.size() - first); };
    if (momenta.count > 0) {
      model.amplitudes[group].label(queue, momenta, model.termsOf(points, group),
                                    uniforms.span().slice(2 * first, 2 * momenta.count),
                                    {ofGroup(colours), ofGroup(anticolours), ofGroup(helicities)});
    }
  }

  const std::int64_t size = std::int64_t{rows.count()} * events;
  HardInfo& hard = made.hardInfo;
  queue.launch(
      events, detail::WritePartons{rows, model.config.sqrtS, model.config.model.topMass, points.order, chosen,
                                   model.memberIds.on(queue), members, points.momenta, colours, anticolours,
                                   helicities, detail::resetParticles(queue, made.particles, size),
                                   hard.spin.reset(queue, size)});
  auto sums = queue.zeros<WeightSums>(1);
  const Span<double> weights = made.info.weight.reset(queue, events);
  queue.launch(events,
               detail::WriteEventInfo{
                   maximum(), unit(), points.order, accepted.trials, accepted.rates, luminosities, terms.bias,
                   terms.factorisation2, terms.renormalisation2, terms.alphaS, weights,
                   made.info.scale.reset(queue, events), hard.factorisationScale.reset(queue, events),
                   hard.renormalisationScale.reset(queue, events), hard.alphaS.reset(queue, events), sums});
  made.sums = queue.read(sums.span(), 0);

  const int variations = static_cast<int>(config_.variations.size());
  const Span<double> varied = made.info.variation.reset(queue, std::int64_t{variations} * events);
  for (int index = 0; index < variations; ++index) {
    const Variation& variation = config_.variations[index];
    const detail::ScaleTerms other = model.variedTerms(queue, points, variation.renormalisationFactor,
                                                       variation.factorisationFactor, variation.pdf.get());
    queue.launch(events, detail::WriteVariation{index, variations, model.strongOrder(), points.order, chosen,
                                                members, weights, luminosities, terms.alphaS, other.densities,
                                                other.alphaS, varied});
  }
  writeConstants(events, rows.count(), made);
}

void PartonGenerator::writeConstants(int events, int rows, PartonEvents& made) const {
  const auto fill = [events](auto& column, auto value) { std::ranges::fill(column.reset(events), value); };
  EventInfo& info = made.info;
  HardInfo& hard = made.hardInfo;
  fillOffsets(made.particles.offsets, events, rows);
  fillOffsets(info.offsets, events, 1);
  fillOffsets(info.variationOffsets, events, static_cast<int>(config_.variations.size()));
  fillOffsets(hard.offsets, events, 1);
  fillOffsets(hard.spinOffsets, events, rows);
  fill(info.crossSection, state_.crossSection);
  fill(info.crossSectionError, state_.error);
  for (const Variation& variation : config_.variations) {
    info.variationNames.push_back(variation.name);
  }
  fill(hard.process, 1);
  fill(hard.weightUnit, unit() * acceptance());
  fill(hard.trials, 1.0);
  fill(hard.alphaEm, 1 / integrand_.model().config.model.inverseAlpha);
  fill(hard.pdfId, config_.pdfId);
}

PartonEvents PartonGenerator::generate(Queue& queue, const RandomKey<>& key,
                                       std::span<const std::uint64_t> numbers) const {
  const Accepted accepted = findAccepted(queue, key, numbers);
  PartonEvents made;
  writeEvents(queue, accepted, made);
  made.notFinite = accepted.notFinite;
  return made;
}

}  // namespace bt
