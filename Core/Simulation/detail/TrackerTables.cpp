#include "Core/Simulation/detail/TrackerTables.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "Core/Base/Error.h"
#include "Core/Base/Units.h"
#include "Core/Simulation/detail/Streams.h"
#include "Core/Tracking/ModuleOutline.h"

namespace bt::detail {
namespace {

constexpr double margin = 1 * units::mm;
/// In a field like CMS's, such steps put a 0.5 GeV particle within about 1 um of its place.
constexpr double usualStep = 20 * units::mm;

std::vector<Surface> middlesOf(const Detector& detector, LayerKind kind) {
  std::vector<Surface> middles;
  for (int index = 0; index < std::ssize(detector.layers); ++index) {
    const Layer& layer = detector.layers[index];
    if (layer.kind == kind && layer.modules.empty()) {
      middles.push_back({kind == LayerKind::barrel ? between(layer.rMin, layer.rMax, 0.5)
                                                   : between(layer.zMin, layer.zMax, 0.5),
                         index});
    }
  }
  std::ranges::stable_sort(middles, {}, &Surface::position);
  return middles;
}

template <class T>
Vector3 vectorOf(const std::array<T, 3>& values) {
  return {values[0], values[1], values[2]};
}

Plane planeOf(const SensorModule& module, const Layer& layer) {
  // The axes are made orthonormal in double precision, so that hits lie on the plane.
  const Vector3 normal = unit(vectorOf(module.normal));
  const Vector3 u = unit(vectorOf(module.uAxis) - dot(normal, vectorOf(module.uAxis)) * normal);
  const double near = module.halfWidth;
  const double far = module.farHalfWidth > 0 ? module.farHalfWidth : near;
  return {.centre = vectorOf(module.centre),
          .normal = normal,
          .u = u,
          .v = cross(normal, u),
          .halfWidth = (near + far) / 2,
          .halfLength = module.halfLength,
          .flare = (far - near) / ((far + near) * module.halfLength),
          .sigmaU = module.sigmaU > 0 ? module.sigmaU : layer.sigmaRPhi,
          .sigmaV = layer.kind == LayerKind::barrel ? layer.sigmaZ : layer.sigmaR,
          .stripRows = module.stripRows};
}

template <class Cell>
GridView<Cell> shapeOf(const RzGrid<Cell>& grid) {
  if (grid.cells.empty()) {
    return {};
  }
  return {grid.zMin,
          (double{grid.zMax} - grid.zMin) / grid.zCells,
          double{grid.rMax} / grid.rCells,
          grid.zCells,
          grid.rCells,
          {}};
}

/// Both ends belong to it. Those in phi may lie beyond the grid, and wrap around.
struct CellRange {
  int zFirst, zLast, rFirst, rLast, phiFirst, phiLast;

  std::int64_t size() const {
    return std::int64_t{zLast - zFirst + 1} * (rLast - rFirst + 1) * (phiLast - phiFirst + 1);
  }

  template <class Visit>
  void forEach(const PlaneGrid& grid, Visit visit) const {
    for (int z = zFirst; z <= zLast; ++z) {
      for (int r = rFirst; r <= rLast; ++r) {
        for (int phi = phiFirst; phi <= phiLast; ++phi) {
          visit((z * grid.rCells + r) * PlaneGrid::phiCells + phi % PlaneGrid::phiCells);
        }
      }
    }
  }
};

CellRange cellsNear(const SensorModule& module, const PlaneGrid& grid) {
  const double reach = 0.51 * grid.side;
  const RzBox box = boundsOf(module);
  const auto cellOf = [&](double length, int cells) {
    return std::clamp(static_cast<int>(length / grid.side), 0, cells - 1);
  };
  CellRange range{cellOf(box.zMin - reach - grid.zMin, grid.zCells),
                  cellOf(box.zMax + reach - grid.zMin, grid.zCells),
                  cellOf(box.rMin - reach, grid.rCells),
                  cellOf(box.rMax + reach, grid.rCells),
                  0,
                  PlaneGrid::phiCells - 1};
  if (box.rMin > reach) {
    const double middle = atan2(double{module.centre[1]}, double{module.centre[0]});
    const double slack = pi<double> / 2 - acos(reach / box.rMin);
    double low = 0;
    double high = 0;
    for (const auto& corner : cornersOf(module)) {
      const double offset = wrapAngle(atan2(corner[1], corner[0]) - middle);
      low = std::min(low, offset);
      high = std::max(high, offset);
    }
    const auto phiCell = [](double phi) {
      return static_cast<int>((phi / (2 * pi<double>)+2) * PlaneGrid::phiCells);
    };
    range.phiFirst = phiCell(middle + low - slack);
    range.phiLast = std::min(phiCell(middle + high + slack), range.phiFirst + PlaneGrid::phiCells - 1);
  }
  return range;
}

}  // namespace

TrackerTables::TrackerTables(const Detector& detector)
    : cylinders_{middlesOf(detector, LayerKind::barrel)},
      discs_{middlesOf(detector, LayerKind::endcap)},
      field_{detector.fieldMap.cells},
      material_{detector.materialMap.cells} {
  const SolenoidField& field = detector.field;
  view_.field = {field, shapeOf(detector.fieldMap), detector.fieldMap.axisX, detector.fieldMap.axisY};
  view_.material = shapeOf(detector.materialMap);
  addLayers(detector);

  const double size = view_.outerRadius + view_.halfLength;
  const bool uniform = field_.empty() && field.linearZ == 0 && field.quadraticZ == 0 && field.quadraticR == 0;
  view_.longestStep = uniform ? size : std::max(usualStep, size / 1000);
  if (!planes_.empty()) {
    view_.grid.side = std::max(usualStep, size / 250);
    view_.longestStep = std::min(view_.longestStep, view_.grid.side);
    fillGrid(detector);
  }
}

void TrackerTables::addLayers(const Detector& detector) {
  std::vector<TrackerLayer> layers;
  std::vector<Plane> planes;
  std::vector<DeadRegion> deadRegions;
  for (const Layer& layer : detector.layers) {
    const auto sizeOf = [](const auto& list) { return static_cast<int>(list.size()); };
    const int index = sizeOf(layers);
    layers.push_back({.barrel = layer.kind == LayerKind::barrel,
                      .pixel = layer.pixel,
                      .rMin = layer.rMin,
                      .rMax = layer.rMax,
                      .zMin = layer.zMin,
                      .zMax = layer.zMax,
                      .sigmaRPhi = layer.sigmaRPhi,
                      .sigmaR = layer.sigmaR,
                      .sigmaZ = layer.sigmaZ,
                      .gapMin = layer.gapMin,
                      .gapMax = layer.gapMax,
                      .material = {layer.radiationLengths, layer.xi},
                      .firstPlane = sizeOf(planes),
                      .planes = sizeOf(layer.modules),
                      .firstDeadRegion = sizeOf(deadRegions),
                      .deadRegions = sizeOf(layer.deadRegions)});
    deadRegions.insert(deadRegions.end(), layer.deadRegions.begin(), layer.deadRegions.end());

    RzBox box{layer.rMin, layer.rMax, layer.zMin, layer.zMax};
    double area = 0;
    for (const SensorModule& module : layer.modules) {
      Plane& plane = planes.emplace_back(planeOf(module, layer));
      area += 4 * plane.halfWidth * plane.halfLength;
      plane.areaSoFar = area;
      plane.layer = index;
      box.include(boundsOf(module));
    }
    view_.outerRadius = std::max(view_.outerRadius, box.rMax + margin);
    view_.halfLength = std::max({view_.halfLength, box.zMax + margin, margin - box.zMin});
  }
  layers_ = layers;
  planes_ = planes;
  deadRegions_ = deadRegions;
}

void TrackerTables::fillGrid(const Detector& detector) {
  PlaneGrid& grid = view_.grid;
  grid.zMin = -view_.halfLength - grid.side;
  grid.zCells = static_cast<int>(std::ceil(-2 * grid.zMin / grid.side));
  grid.rCells = static_cast<int>(std::ceil(view_.outerRadius / grid.side)) + 1;

  std::vector<CellRange> ranges;
  std::int64_t entries = 0;
  for (const Layer& layer : detector.layers) {
    for (const SensorModule& module : layer.modules) {
      entries += ranges.emplace_back(cellsNear(module, grid)).size();
    }
  }
  if (entries > std::int64_t{1} << 27) {
    throw InputError(concat("detector '", detector.name, "' has too many large modules to be simulated"));
  }
  std::vector<int> next(static_cast<std::size_t>(grid.zCells) * grid.rCells * PlaneGrid::phiCells + 1);
  for (const CellRange& range : ranges) {
    range.forEach(grid, [&](int cell) { ++next[cell + 1]; });
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  gridOffsets_ = next;
  const std::span<int> planes = gridPlanes_.reset(entries);
  for (int plane = 0; plane < std::ssize(ranges); ++plane) {
    ranges[plane].forEach(grid, [&](int cell) { planes[next[cell]++] = plane; });
  }
}

TrackerView TrackerTables::on(Queue& queue) const {
  TrackerView view = view_;
  view.layers = layers_.on(queue);
  view.cylinders = cylinders_.on(queue);
  view.discs = discs_.on(queue);
  view.planes = planes_.on(queue);
  view.grid.offsets = gridOffsets_.on(queue);
  view.grid.planes = gridPlanes_.on(queue);
  view.deadRegions = deadRegions_.on(queue);
  view.field.map.cells = field_.on(queue);
  view.material.cells = material_.on(queue);
  return view;
}

}  // namespace bt::detail
