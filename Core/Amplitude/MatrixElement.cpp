#include "Core/Amplitude/MatrixElement.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <optional>

#include "Core/Amplitude/detail/AmplitudeKernels.h"
#include "Core/Amplitude/detail/Program.h"

namespace bt {

using namespace amplitude;

namespace {

/// The most flow weights that are held at once.
constexpr int mostWeights = 1 << 22;

/// The tags of DrawLabels. An incoming leg has the colour that it would have as an outgoing anticolour.
std::vector<int> tagsOf(const Legs& legs, const std::vector<Flow>& flows) {
  std::vector<int> tags(flows.size() * legs.count * 2);
  for (int index = 0; index < std::ssize(flows); ++index) {
    for (int parton = 0, tag = 1; parton < legs.partonCount(); ++parton) {
      if (flows[index][parton] != noParton) {
        const Leg& start = legs.partons[parton];
        const Leg& end = legs.partons[flows[index][parton]];
        tags[(index * legs.count + start.position) * 2 + (start.isIncoming() ? 1 : 0)] = tag;
        tags[(index * legs.count + end.position) * 2 + (end.isIncoming() ? 0 : 1)] = tag++;
      }
    }
  }
  return tags;
}

}  // namespace

struct MatrixElement::Details {
  Details(const StandardModel& inputs, std::span<const int> pdgIds)
      : model{inputs}, legs{pdgIds}, basis{legs}, flowTags{tagsOf(legs, basis.leadingFlows())} {}

  /// Each is made on first use, since a job needs half of them at most.
  const Program& program(Results results, bool sampled) const {
    Lazy& lazy = programs[2 * static_cast<int>(results) + (sampled ? 1 : 0)];
    std::call_once(lazy.made, [&] {
      lazy.program.emplace(model, legs, basis, ProgramOptions{results, sampled});
    });
    return *lazy.program;
  }

  struct Lazy {
    std::once_flag made;
    std::optional<Program> program;
  };

  StandardModel model;
  Legs legs;
  ColourBasis basis;
  Column<int> flowTags;
  mutable std::array<Lazy, 6> programs;
};

MatrixElement::MatrixElement(const StandardModel& model, std::span<const int> pdgIds) {
  check(model);
  details_ = std::make_unique<const Details>(model, pdgIds);
}

MatrixElement::MatrixElement(MatrixElement&&) noexcept = default;
MatrixElement::~MatrixElement() = default;

int MatrixElement::strongOrder() const {
  return details_->legs.strongOrder();
}

int MatrixElement::helicityTerms() const {
  return 1 << details_->legs.gluons;
}

double MatrixElement::summedCost() const {
  return details_->program(Results::colourSum, false).cost();
}

double MatrixElement::sampledCost() const {
  return details_->program(Results::colourSum, true).cost();
}

void MatrixElement::summed(Queue& queue, const PointMomenta& momenta, Span<double> squared) const {
  sampled(queue, momenta, {}, squared);
}

void MatrixElement::sampled(Queue& queue, const PointMomenta& momenta, Span<const int> terms,
                            Span<double> squared) const {
  const Call call{this, momenta, terms, squared};
  evaluate(queue, {&call, 1});
}

void MatrixElement::evaluate(Queue& queue, std::span<const Call> calls) {
  std::vector<Program::Call> runs, repairs;
  runs.reserve(calls.size());
  for (const Call& call : calls) {
    if (call.momenta.count > 0) {
      const auto runOf = [&](Results results) {
        return Program::Call{&call.element->details_->program(results, !call.terms.empty()), call.momenta,
                             call.terms, call.squared};
      };
      runs.push_back(runOf(Results::colourSum));
      if (runs.back().program->mayNeedRepair()) {
        repairs.push_back(runOf(Results::repair));
      }
    }
  }
  Program::run(queue, runs);
  Program::run(queue, repairs);
}

void MatrixElement::label(Queue& queue, const PointMomenta& momenta, Span<const int> terms,
                          Span<const double> uniforms, const LegLabels& labels) const {
  if (momenta.count == 0) {
    return;
  }
  const Program& program = details_->program(Results::flowWeights, !terms.empty());
  const int flows = static_cast<int>(details_->basis.leadingFlows().size());
  const int pieceSize = std::min(momenta.count, mostWeights / program.rows());
  Buffer<double> weights = queue.allocate<double>(pieceSize * program.rows());
  for (int first = 0; first < momenta.count; first += pieceSize) {
    const int count = std::min(pieceSize, momenta.count - first);
    program.run(queue, {fromPoint(momenta.values, first), momenta.stride, count}, fromPoint(terms, first),
                weights);
    queue.launch(count, DrawLabels{.weights = weights,
                                   .count = count,
                                   .flows = flows,
                                   .spinStates = program.rows() / flows,
                                   .legs = details_->legs.count,
                                   .flowTags = details_->flowTags.on(queue),
                                   .helicities = program.helicities().on(queue),
                                   .forFlow = uniforms.slice(first, count),
                                   .forSpins = uniforms.slice(momenta.count + first, count),
                                   .colour = fromPoint(labels.colour, first),
                                   .anticolour = fromPoint(labels.anticolour, first),
                                   .helicity = fromPoint(labels.helicity, first),
                                   .stride = momenta.stride});
  }
}

}  // namespace bt
