#include "Core/SelfCheck/detail/HardProcessStages.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "Core/HardProcess/PartonGenerator.h"
#include "Core/HardProcess/UserPoints.h"

namespace bt::detail {
namespace {

Stage stageOf(const char* name, const IntegrandConfig& config, int events) {
  Integrand integrand{config, std::make_shared<const Pdf>(toyPdfGrid())};
  Queue host{Device{{.backend = "cpu"}}};
  AdaptedState state =
      adapt(host, integrand, {.trainingTrials = 6000, .mostTrials = 2000, .overweightShare = 0.2},
            moduleKey(1, name));
  const auto generator = std::make_shared<const PartonGenerator>(
      std::move(integrand), std::move(state), PartonEventConfig{.variations = {{"varied", 2, 0.5, nullptr}}});
  std::vector<std::uint64_t> numbers(events);
  std::iota(numbers.begin(), numbers.end(), std::uint64_t{1} << 33U);
  const auto run = [generator, numbers](Queue& queue) {
    PartonEvents made = generator->generate(queue, moduleKey(1, "hard"), numbers);
    return outputOf(std::move(made.particles), std::move(made.info), std::move(made.hardInfo));
  };
  return {name, run, events};
}

/// As when a caller's arrays lie on the device.
Stage userPointsStage(int count) {
  const auto integrand = std::make_shared<const Integrand>(IntegrandConfig{.process = "p p > e+ e- j"},
                                                           std::make_shared<const Pdf>(toyPdfGrid()));
  const auto density =
      std::make_shared<const bt::DensityTables>(integrand->phaseSpace().flatDensity(integrand->terms()));
  std::vector<double> uniforms(static_cast<std::size_t>(count) * integrand->dimension());
  std::ranges::generate(uniforms, [engine = std::minstd_rand{1}]() mutable {
    return static_cast<double>(engine()) / std::minstd_rand::modulus;
  });
  const auto given = std::make_shared<const Column<double>>(uniforms);
  const auto run = [integrand, density, given, count](Queue& queue) {
    Column<double> weights, squared, momenta;
    Column<int> groups;
    const PointSums sums =
        evaluate(queue, *integrand, *density,
                 {.count = count,
                  .onDevice = true,
                  .uniforms = given->on(queue).data(),
                  .weights = weights.reset(queue, count).data(),
                  .squared = squared.reset(queue, count).data(),
                  .momenta = momenta.reset(queue, 4 * integrand->phaseSpace().legs() * count).data(),
                  .groups = groups.reset(queue, count).data()});
    StageOutput output;
    output.addColumn("weights", std::move(weights));
    output.addColumn("squared", std::move(squared));
    output.addColumn("momenta", std::move(momenta));
    output.addColumn("groups", std::move(groups));
    output.addColumn("sums", Column<double>{sums.sum, sums.squares, sums.largest});
    return output;
  };
  return {"own points", run, count};
}

}  // namespace

PdfGrid toyPdfGrid() {
  constexpr int xKnots = 60, scaleKnots = 12;
  PdfGrid grid;
  AlphaSTable coupling;
  for (int i = 0; i < xKnots; ++i) {
    grid.x.push_back(exp(-16 * square(1 - i / (xKnots - 1.0))));
  }
  for (int i = 0; i < scaleKnots; ++i) {
    grid.q2.push_back(exp(1.7 * i));
    coupling.values.push_back(1 / (2.9 + 0.61 * log(grid.q2.back())));
  }
  coupling.q2 = grid.q2;
  grid.alphaS = coupling;
  for (int row = 0; row < partonRows; ++row) {
    const int id = row - partonRow(0);
    for (const double x : grid.x) {
      for (const double q2 : grid.q2) {
        const double sea = pow(x, -0.1 - 0.025 * log(q2)) * pow(1 - x, 7.0);
        const double valence = id == 1 || id == 2 ? id * sqrt(x) * pow(1 - x, 3.0) : 0;
        grid.xf[row].push_back(valence + sea * (id == 0 ? 2 : 0.15 / (1 + 0.1 * id * id)));
      }
    }
  }
  return grid;
}

std::vector<Stage> hardProcessStages(int events) {
  const ScaleChoice fixed{ScaleChoice::Kind::fixed, 173};
  return {stageOf("Z + jet", {.process = "p p > e+ e- j", .helicities = HelicityMode::sampled}, events),
          stageOf("tt + jet", {.process = "p p > t t~ j", .scale = fixed, .helicities = HelicityMode::summed},
                  events),
          stageOf("ee jets", {.process = "e+ e- > j j j", .sqrtS = 250}, events), userPointsStage(events)};
}

}  // namespace bt::detail
