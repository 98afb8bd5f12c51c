#include "Bridge/TrackML/EventReader.h"

#include <algorithm>
#include <cmath>

#include "Bridge/TrackML/detail/Columns.h"
#include "Bridge/TrackML/detail/Truth.h"
#include "Core/Tracking/ModuleOutline.h"

namespace bt::trackml {
namespace {

using detail::dotOf;

/// sigmaU^2 u u^T + sigmaV^2 v v^T, as Hits holds it.
std::array<float, 6> covarianceOf(const SensorModule& module, double sigmaV) {
  const std::array<double, 3> v = vAxisOf(module);
  const double sigmaU = module.sigmaU;
  std::array<float, 6> covariance{};
  for (int row = 0, element = 0; row < 3; ++row) {
    for (int column = 0; column <= row; ++column) {
      covariance[element++] =
          static_cast<float>(sigmaU * sigmaU * double{module.uAxis[row]} * double{module.uAxis[column]} +
                             sigmaV * sigmaV * v[row] * v[column]);
    }
  }
  return covariance;
}

/// Sorting is skipped for rising ids, as the challenge's files have them.
void refuseRepeats(std::span<const std::uint64_t> ids, const std::string& path) {
  if (std::ranges::adjacent_find(ids, std::greater_equal{}) == ids.end()) {
    return;
  }
  std::vector<std::uint64_t> sorted{ids.begin(), ids.end()};
  std::ranges::sort(sorted);
  if (const auto repeat = std::ranges::adjacent_find(sorted); repeat != sorted.end()) {
    throw InputError(concat(path, ": hit_id ", *repeat, " is listed twice"));
  }
}

}  // namespace

/// The margins are wide, for smeared hits. They are there to catch other units and another detector.
bool EventReader::Sensor::holds(const std::array<float, 3>& point) const {
  constexpr double offPlane = 1;
  const double offEdge = 5 + 6 * sigmaV;
  const std::array offset{point[0] - module.centre[0], point[1] - module.centre[1],
                          point[2] - module.centre[2]};
  return std::abs(dotOf(offset, module.normal)) < offPlane &&
         std::abs(dotOf(offset, module.uAxis)) <
             double{std::max(module.halfWidth, module.farHalfWidth)} + offEdge &&
         std::abs(dotOf(offset, vAxis)) < double{module.halfLength} + offEdge;
}

EventReader::EventReader(const Detector& detector) {
  for (int index = 0; index < std::ssize(detector.layers); ++index) {
    const Layer& layer = detector.layers[index];
    const double sigmaV = layer.kind == LayerKind::barrel ? layer.sigmaZ : layer.sigmaR;
    for (int place = 0; place < std::ssize(layer.modules); ++place) {
      SensorModule module = layer.modules[place];
      module.sigmaU = module.sigmaU > 0 ? module.sigmaU : layer.sigmaRPhi;
      sensors_.emplace(module.id,
                       Sensor{index, place, module, vAxisOf(module), sigmaV, covarianceOf(module, sigmaV)});
    }
  }
}

Event EventReader::read(const EventFiles& files) const {
  Event event;
  readHits(files.hits, event);
  detail::readTruth(files, event);
  return event;
}

void EventReader::readHits(const std::string& path, Event& event) const {
  CsvReader table{path};
  const int idColumn = table.column("hit_id");
  const detail::VectorColumns pointColumns{table, ""};
  const detail::SensorIdColumns sensorColumns{table};
  std::vector<std::uint64_t> ids;
  std::vector<std::array<float, 3>> points;
  std::vector<const Sensor*> sensors;
  while (table.next()) {
    const std::uint32_t id = sensorColumns.read(table);
    const auto found = sensors_.find(id);
    if (found == sensors_.end()) {
      table.fail("the detector has no ", detail::sensorInWords(id));
    }
    if (!found->second.holds(points.emplace_back(pointColumns.read(table)))) {
      table.fail("this hit does not lie on its ", detail::sensorInWords(id), "; lengths are in mm");
    }
    sensors.push_back(&found->second);
    ids.push_back(table.identifier(idColumn));
  }
  refuseRepeats(ids, path);

  const auto count = static_cast<int>(ids.size());
  const auto fill = [&](auto& column, auto valueOf) {
    const auto values = column.reset(count);
    for (int row = 0; row < count; ++row) {
      values[row] = valueOf(row);
    }
  };
  Hits& hits = event.hits;
  hits.offsets = {0, count};
  fill(hits.layer, [&](int row) { return sensors[row]->layer; });
  fill(hits.module, [&](int row) { return sensors[row]->place; });
  fill(hits.x, [&](int row) { return points[row][0]; });
  fill(hits.y, [&](int row) { return points[row][1]; });
  fill(hits.z, [&](int row) { return points[row][2]; });
  for (std::size_t element = 0; element < hits.covariance.size(); ++element) {
    fill(hits.covariance[element], [&](int row) { return sensors[row]->covariance[element]; });
  }
  std::ranges::fill(hits.cluster.reset(count), 0);
  std::ranges::fill(hits.mask.reset(count), 0);
  event.ids.offsets = {0, count};
  event.ids.id = ids;
}

}  // namespace bt::trackml
