#include <algorithm>
#include <cmath>
#include <limits>

#include "Bridge/MkFitGeometry/GeometryFile.h"
#include "Bridge/MkFitGeometry/detail/Records.h"
#include "Core/Base/Error.h"

namespace bt::mkfit {
namespace {

using namespace geometry;

template <class Record>
void append(std::string& bytes, const Record& record) {
  bytes.append(reinterpret_cast<const char*>(&record), sizeof(Record));
}

template <class Record>
void appendList(std::string& bytes, const std::vector<Record>& records) {
  append(bytes, static_cast<std::int32_t>(records.size()));
  for (const Record& record : records) {
    append(bytes, record);
  }
}

LayerRecord recordOf(const Layer& layer, int id) {
  const bool isBarrel = layer.kind == LayerKind::barrel;
  const int side = layer.zMin + layer.zMax > 0 ? positiveEndcap : negativeEndcap;
  const bool hasGap = !isBarrel && layer.gapMax > layer.gapMin;  // the format's gaps are in r
  const float pixelBin = isBarrel ? 2 : 1;                       // typical of CMSSW's choices
  return {.id = id,
          .kind = isBarrel ? barrel : side,
          .subdetector = layer.subdetector,
          .rMin = layer.rMin / millimetres,
          .rMax = layer.rMax / millimetres,
          .zMin = layer.zMin / millimetres,
          .zMax = layer.zMax / millimetres,
          .middle = (isBarrel ? layer.rMin + layer.rMax : layer.zMin + layer.zMax) / (2 * millimetres),
          .binWidth = layer.pixel ? pixelBin : 6,
          .gapMin = hasGap ? layer.gapMin / millimetres : 0,
          .gapMax = hasGap ? layer.gapMax / millimetres : 0,
          .hasGap = static_cast<std::uint8_t>(hasGap),
          .stereo = static_cast<std::uint8_t>(layer.stereo),
          .pixel = static_cast<std::uint8_t>(layer.pixel),
          .measuresCharge = static_cast<std::uint8_t>(layer.measuresCharge)};
}

void appendModules(std::string& bytes, const Layer& layer) {
  std::vector<ModuleRecord> modules;
  std::vector<ShapeRecord> shapes;
  for (const SensorModule& module : layer.modules) {
    const ShapeRecord shape{module.halfWidth / millimetres, module.farHalfWidth / millimetres,
                            module.halfLength / millimetres, module.halfThickness / millimetres};
    const auto place = std::ranges::find(shapes, shape) - shapes.begin();
    if (place > std::numeric_limits<std::uint16_t>::max()) {
      throw InputError("an mkFit geometry file holds at most 65536 shapes of module in a layer");
    }
    if (place == std::ssize(shapes)) {
      shapes.push_back(shape);
    }
    const auto [x, y, z] = module.centre;
    modules.push_back({{x / millimetres, y / millimetres, z / millimetres},
                       module.normal,
                       module.uAxis,
                       module.id,
                       static_cast<std::uint16_t>(place),
                       0});
  }
  appendList(bytes, modules);
  appendList(bytes, shapes);
}

/// Each cell that a layer touches gets its material. Of several layers, the last wins.
RzGrid<MaterialCell> mapOfLayers(const std::vector<Layer>& layers) {
  float size = 0;
  for (const Layer& layer : layers) {
    size = std::max({size, layer.rMax, layer.zMax, -layer.zMin});
  }
  const float side = std::max(millimetres, size / 500);
  const auto cellOf = [&](float length) { return static_cast<int>(length / side); };
  const int cells = cellOf(size) + 1;
  const float edge = side * static_cast<float>(cells);
  RzGrid<MaterialCell> map{0, edge, edge, cells, cells};
  map.cells.resize(static_cast<std::size_t>(cells) * cells);
  for (const Layer& layer : layers) {
    const int nearest = cellOf(std::max({0.0F, layer.zMin, -layer.zMax}));
    for (int z = nearest; z <= cellOf(std::max(layer.zMax, -layer.zMin)); ++z) {
      for (int r = cellOf(layer.rMin); r <= cellOf(layer.rMax); ++r) {
        map.cells[z * cells + r] = {layer.radiationLengths, layer.xi};
      }
    }
  }
  return map;
}

void appendMaterial(std::string& bytes, const RzGrid<MaterialCell>& map) {
  if (map.zMin != 0) {
    throw InputError("the material map of an mkFit geometry file has to start at z = 0");
  }
  const float zMax = map.zMax / millimetres;
  const float rMax = map.rMax / millimetres;
  append(bytes, MaterialHeader{zMax, rMax, static_cast<float>(map.zCells) / zMax,
                               static_cast<float>(map.rCells) / rMax, map.zCells, map.rCells});
  std::vector<MaterialRecord> records(map.cells.size());
  std::ranges::transform(map.cells, records.begin(), [](const MaterialCell& cell) {
    return MaterialRecord{cell.xi, cell.radiationLengths};
  });
  appendList(bytes, records);
}

}  // namespace

std::string encodeGeometry(const Detector& detector) {
  check(detector);
  std::vector<LayerRecord> layers;
  std::array<std::vector<std::int32_t>, 3> byKind;
  for (const Layer& layer : detector.layers) {
    const LayerRecord& record = layers.emplace_back(recordOf(layer, static_cast<int>(layers.size())));
    byKind.at(record.kind).push_back(record.id);
  }
  std::string bytes;
  append(bytes, std::array{magic, version});
  append(bytes, Header{.layers = static_cast<std::int32_t>(layers.size())});
  appendList(bytes, layers);
  for (const auto& numbers : byKind) {
    appendList(bytes, numbers);
  }
  for (const Layer& layer : detector.layers) {
    appendModules(bytes, layer);
  }
  appendMaterial(bytes,
                 detector.materialMap.cells.empty() ? mapOfLayers(detector.layers) : detector.materialMap);
  return bytes;
}

}  // namespace bt::mkfit
