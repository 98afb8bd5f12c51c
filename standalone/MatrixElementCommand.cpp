#include "MatrixElementCommand.h"

#include <cmath>
#include <iomanip>
#include <numbers>
#include <ostream>

#include "AssembleJob.h"
#include "Bridge/Csv/PointReader.h"
#include "Bridge/Framework/JobConfig.h"
#include "Bridge/ModelJson/ModelSetup.h"
#include "Core/Amplitude/MatrixElement.h"
#include "Core/Process/Process.h"

namespace bt {
namespace {

constexpr int pointsAtOnce = 1024;

struct PointBatch {
  std::vector<double> momenta;  // laid out as in PointMomenta
  std::vector<std::int64_t> lines;

  /// False at the end of the file.
  bool refill(PointReader& reader) {
    momenta.assign(4 * reader.momenta().size() * pointsAtOnce, 0);
    lines.clear();
    while (lines.size() < pointsAtOnce && reader.next()) {
      std::size_t place = lines.size();
      for (const PointReader::Momentum& momentum : reader.momenta()) {
        for (const double component : momentum) {
          momenta[place] = component;
          place += pointsAtOnce;
        }
      }
      lines.push_back(reader.line());
    }
    return !lines.empty();
  }
};

std::vector<double> evaluate(const MatrixElement& element, const PointBatch& batch, Queue& queue) {
  const int count = static_cast<int>(batch.lines.size());
  auto momenta = queue.upload(batch.momenta);
  auto squared = queue.allocate<double>(count);
  element.summed(queue, {momenta.span(), pointsAtOnce, count}, squared.span());
  return queue.download(squared.span());
}

}  // namespace

void printMatrixElements(const CommandLine& line, std::ostream& out) {
  const std::vector<int> pdgIds = parseSubprocess(line.operands.front());
  if (!line.has("points")) {
    throw InputError("me needs --points FILE");
  }
  const std::string path = line.value("points") == "-" ? standardInput : line.value("points");
  JobConfig job{assembleJob(line)};
  const ModelSetup setup{*static_cast<const ModelSetup::Config*>(
      job.setupConfig(ModelSetup::setupName, SetupType::of<ModelSetup>()))};
  std::vector<double> masses(pdgIds.size());
  std::ranges::transform(pdgIds, masses.begin(), [&](int id) { return setup.model.mass(id); });
  PointReader reader{path, masses};

  const MatrixElement element{setup.model, pdgIds};
  double coupling = 1;
  for (int power = 0; power < element.strongOrder(); ++power) {
    coupling *= 4 * std::numbers::pi * setup.alphaS;
  }
  Queue queue{Device{job.settings().device}};
  out << std::scientific << std::setprecision(16);
  PointBatch batch;
  if (!batch.refill(reader)) {
    throw InputError(concat(path, ": holds no points"));
  }
  do {
    const std::vector<double> squared = evaluate(element, batch, queue);
    for (std::size_t point = 0; point < squared.size(); ++point) {
      if (!std::isfinite(squared[point])) {
        throw InputError(
            concat(path, ":", batch.lines[point],
                   ": the matrix element is singular at this point, where a propagator is on shell"));
      }
      out << coupling * squared[point] << '\n';
    }
  } while (out && batch.refill(reader));
}

}  // namespace bt
