#include "Bridge/TrackML/SensorFile.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>

#include "Bridge/TrackML/detail/Columns.h"
#include "Core/Tracking/ModuleOutline.h"

namespace bt::trackml {
namespace {

using detail::dotOf;

struct Sensor {
  SensorModule module;
  float sigmaV = 0;
};

class SensorColumns {
public:
  explicit SensorColumns(const CsvReader& table)
      : id_{table},
        centre_{table, "c"},
        u_{table, "rot_", "u"},
        v_{table, "rot_", "v"},
        w_{table, "rot_", "w"},
        thickness_{table.column("module_t")},
        nearWidth_{table.column("module_minhu")},
        farWidth_{table.column("module_maxhu")},
        length_{table.column("module_hv")},
        pitchU_{table.column("pitch_u")},
        pitchV_{table.column("pitch_v")} {}

  Sensor read(const CsvReader& table) const {
    const auto size = [&](int column) {
      const auto value = static_cast<float>(table.real(column));
      if (value <= 0 || value > 1e9F) {  // covariances hold their squares as floats
        table.fail("a module's sizes and pitches must be positive, and at most 1e9 mm");
      }
      return value;
    };
    const float perPitch = 1 / std::sqrt(12.0F);
    SensorModule module{.centre = centre_.read(table),
                        .normal = w_.read(table),
                        .uAxis = u_.read(table),
                        .halfWidth = size(nearWidth_),
                        .farHalfWidth = size(farWidth_),
                        .halfLength = size(length_),
                        .halfThickness = size(thickness_),
                        .id = id_.read(table),
                        .sigmaU = size(pitchU_) * perPitch};
    if (module.farHalfWidth == module.halfWidth) {
      module.farHalfWidth = 0;
    }
    constexpr double rounding = 1e-3;
    for (const double one :
         {dotOf(module.uAxis, module.uAxis), dotOf(module.normal, module.normal),
          dotOf(vAxisOf(module), v_.read(table)), 1 + dotOf(module.uAxis, module.normal)}) {
      if (std::abs(one - 1) > rounding) {
        table.fail("the columns rot_* are not a rotation");
      }
    }
    return {module, size(pitchV_) * perPitch};
  }

private:
  detail::SensorIdColumns id_;
  detail::VectorColumns centre_, u_, v_, w_;
  int thickness_, nearWidth_, farWidth_, length_, pitchU_, pitchV_;
};

Layer layerOf(std::vector<Sensor>& sensors) {
  std::ranges::sort(sensors, {}, [](const Sensor& sensor) { return sensor.module.id; });
  const SensorModule& first = sensors.front().module;
  const bool barrel = std::abs(first.normal[2]) < 0.5F;
  Layer layer{.kind = barrel ? LayerKind::barrel : LayerKind::endcap,
              .subdetector = detail::volumeOf(first.id)};
  RzBox box = boundsOf(first);
  float& sigmaV = barrel ? layer.sigmaZ : layer.sigmaR;
  for (const Sensor& sensor : sensors) {
    box.include(boundsOf(sensor.module));
    layer.sigmaRPhi = std::max(layer.sigmaRPhi, sensor.module.sigmaU);
    sigmaV = std::max(sigmaV, sensor.sigmaV);
    layer.modules.push_back(sensor.module);
  }
  // Modules that follow their layer's resolution also follow a job's changes to it.
  for (SensorModule& module : layer.modules) {
    module.sigmaU = module.sigmaU == layer.sigmaRPhi ? 0 : module.sigmaU;
  }
  const double depth = first.halfThickness;
  layer.rMin = static_cast<float>(std::max(box.rMin - depth, 0.0));
  layer.rMax = static_cast<float>(box.rMax + depth);
  layer.zMin = static_cast<float>(box.zMin - depth);
  layer.zMax = static_cast<float>(box.zMax + depth);
  return layer;
}

}  // namespace

std::vector<Layer> readLayers(const std::string& path) {
  CsvReader table{path};
  const SensorColumns columns{table};
  std::map<std::uint32_t, std::vector<Sensor>> byLayer;
  std::unordered_set<std::uint32_t> seen;
  while (table.next()) {
    const Sensor sensor = columns.read(table);
    if (!seen.insert(sensor.module.id).second) {
      table.fail(detail::sensorInWords(sensor.module.id), " is listed twice");
    }
    byLayer[detail::layerKeyOf(sensor.module.id)].push_back(sensor);
  }
  std::vector<Layer> layers;
  layers.reserve(byLayer.size());
  for (auto& [key, sensors] : byLayer) {
    layers.push_back(layerOf(sensors));
  }
  return layers;
}

}  // namespace bt::trackml
