#include "Core/HardProcess/Integrand.h"

#include <algorithm>

#include "Core/HardProcess/detail/ProcessModel.h"
#include "Core/HardProcess/detail/WeightKernels.h"

namespace bt {

bool hasHadronBeams(const IntegrandConfig& config) {
  return detail::finalStateOf(parseProcess(config.process, config.flavours), config).hadronBeams;
}

Integrand::Integrand(const IntegrandConfig& config, std::shared_ptr<const Pdf> pdf)
    : model_{std::make_unique<detail::ProcessModel>(config, std::move(pdf))} {}

Integrand::Integrand(Integrand&&) noexcept = default;
Integrand::~Integrand() = default;

int Integrand::dimension() const {
  return model_->space.dimension();
}

const Process& Integrand::process() const {
  return model_->process;
}

const PhaseSpace& Integrand::phaseSpace() const {
  return model_->space;
}

bool Integrand::samplesHelicities() const {
  return std::ranges::max(model_->terms) > 1;
}

const std::vector<int>& Integrand::terms() const {
  return model_->terms;
}

double Integrand::cost() const {
  return model_->cost;
}

int Integrand::pointsPerCall(Backend backend) const {
  // On the host: enough to fill the lanes of most groups, and no more, for the cache's sake. An odd multiple
  // of 64 keeps the rows of a table out of each other's cache sets.
  const bool onDevice = backend == Backend::cuda || backend == Backend::emulated;
  return onDevice ? 1 << 18 : 64 * (std::clamp(model_->groups(), 8, 128) | 1);
}

Evaluation Integrand::evaluate(Queue& queue, const DensityTables& density,
                               Span<const float> hypercube) const {
  const detail::ProcessModel& model = *model_;
  const int count = hypercube.size() / dimension();
  Evaluation made{
      queue.zeros<double>(count), queue.zeros<double>(count), model.space.map(queue, density, hypercube), {}};
  const PhaseSpacePoints& points = made.points;
  made.squared = queue.allocate<double>(points.kept);
  if (points.kept == 0) {
    return made;
  }
  const detail::ScaleTerms terms = model.scaleTerms(queue, points);
  std::vector<MatrixElement::Call> calls;
  calls.reserve(model.groups());
  for (int group = 0; group < model.groups(); ++group) {
    const PointMomenta momenta = model.momentaOf(points, group);
    calls.push_back({&model.amplitudes[group], momenta, model.termsOf(points, group),
                     made.squared.span().slice(points.groupOffsets[group], momenta.count)});
  }
  MatrixElement::evaluate(queue, calls);
  queue.launch(points.kept, detail::FinishWeights{model.strongOrder(), square(model.config.sqrtS),
                                                  model.initialOffsets.on(queue),
                                                  model.initialStates.on(queue), points.groups, points.order,
                                                  points.fractions, terms.densities, terms.alphaS, terms.bias,
                                                  made.squared, points.weights, made.weights, made.rates});
  return made;
}

}  // namespace bt
