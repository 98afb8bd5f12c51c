#include "Bridge/Geant4/detail/FieldSampler.h"

#include <G4Field.hh>
#include <G4FieldManager.hh>
#include <G4LogicalVolume.hh>
#include <G4Region.hh>
#include <G4TransportationManager.hh>
#include <algorithm>

#include "Core/Base/Error.h"
#include "Core/Compute/Random.h"
#include "Core/Field/FieldTable.h"
#include "Core/Geometry/Navigator.h"

namespace bt::geant4 {
namespace {

using geo::Vector;

constexpr std::size_t wantedProbes = 4000;
constexpr int mostTrials = 1'000'000;

/// An outermost cell of the chosen regions, as a box.
struct Root {
  geo::Transform frame;
  Vector low, high;

  Vector at(double x, double y, double z) const {
    return frame * Vector{fma(x, high.x - low.x, low.x), fma(y, high.y - low.y, low.y),
                          fma(z, high.z - low.z, low.z)};
  }
};

struct Probe {
  Vector point, tesla;
  int region;
};

const G4Field* fieldOf(const G4LogicalVolume& volume) {
  const G4FieldManager* manager = volume.GetFieldManager();
  manager = manager != nullptr ? manager : volume.GetRegion()->GetFieldManager();
  manager =
      manager != nullptr ? manager : G4TransportationManager::GetTransportationManager()->GetFieldManager();
  return manager != nullptr ? manager->GetDetectorField() : nullptr;
}

std::string nameOf(const G4LogicalVolume& volume) {
  return concat("volume '", volume.GetName(), "' of region '", volume.GetRegion()->GetName(), "'");
}

const G4Field* onlyField(const LiveGeometry& live) {
  const geo::GeometryView view = live.geometry().host();
  const G4LogicalVolume* first = nullptr;
  for (int index = 0; index < view.volumes.size(); ++index) {
    if (view.volumes[index].transported()) {
      const G4LogicalVolume& volume = *live.originals().volumes[view.volumes[index].source].volume;
      first = first != nullptr ? first : &volume;
      if (fieldOf(volume) != fieldOf(*first)) {
        throw InputError(concat(nameOf(volume), " has another field than ", nameOf(*first),
                                "; offloaded regions must share one"));
      }
    }
  }
  const G4Field* field = first != nullptr ? fieldOf(*first) : nullptr;
  if (field != nullptr && (field->DoesFieldChangeEnergy() || field->IsGravityActive())) {
    throw InputError(concat("the field in ", nameOf(*first),
                            " changes a particle's energy; only a magnetic one is supported"));
  }
  return field;
}

Vector teslaAt(const G4Field& field, const Vector& point) {
  const double place[4] = {point.x, point.y, point.z, 0};
  double value[G4Field::MAX_NUMBER_OF_COMPONENTS] = {};
  field.GetFieldValue(place, value);
  return 1 / CLHEP::tesla * Vector{value[0], value[1], value[2]};
}

void findRoots(const LiveGeometry& live, std::int64_t cell, std::vector<Root>& roots) {
  const geo::GeometryView view = live.geometry().host();
  const geo::Location location = geo::locationOf(view, cell);
  const geo::VolumeRecord& volume = view.volumes[location.volume];
  if (volume.transported()) {
    const LiveGeometry::Original& original = live.originals().volumes[volume.source];
    const geo::Rotation rotation = location.rotated ? location.frame.rotation : geo::Rotation{};
    roots.push_back({{rotation, location.frame.origin}, original.low, original.high});
    return;
  }
  for (int index = 0; index < volume.daughterCount; ++index) {
    findRoots(live, cell + view.placements[volume.firstDaughter + index].cellOffset, roots);
  }
}

/// At random points in the chosen regions. Geant4's own random numbers are left alone.
std::vector<Probe> probe(const G4Field& field, const geo::GeometryView& view,
                         const std::vector<Root>& roots) {
  RandomStream<float> random{moduleKey(0, "field probes")};
  std::vector<Probe> probes;
  for (int trial = 0; trial < mostTrials && probes.size() < wantedProbes; ++trial) {
    const auto [flat] = random.uniforms();
    const auto root = static_cast<std::size_t>(double{flat[3]} * static_cast<double>(roots.size()));
    const Vector point = roots[root].at(flat[0], flat[1], flat[2]);
    const geo::Location location = geo::locate(view, point);
    if (location.inWorld() && view.volumes[location.volume].transported()) {
      probes.push_back({point, teslaAt(field, point), view.volumes[location.volume].region});
    }
  }
  return probes;
}

double radiusOf(const Vector& point) {
  return sqrt(square(point.x) + square(point.y));
}

/// The field in one half plane that the z axis bounds.
struct HalfPlane {
  const G4Field& field;
  Vector outward;

  FieldCell at(double radius, double z) const {
    const Vector tesla = teslaAt(field, radius * outward + Vector{0, 0, z});
    return {static_cast<float>(tesla.z), static_cast<float>(dot(tesla, outward))};
  }
};

RzGrid<FieldCell> mapOf(const HalfPlane& plane, const std::vector<Root>& roots, int cells) {
  RzGrid<FieldCell> map{.zMin = HUGE_VALF, .zMax = -HUGE_VALF, .zCells = cells, .rCells = cells};
  for (const Root& root : roots) {
    for (int corner = 0; corner < 8; ++corner) {
      const Vector point = root.at(corner & 1, corner >> 1 & 1, corner >> 2);
      map.zMin = std::min(map.zMin, static_cast<float>(point.z));
      map.zMax = std::max(map.zMax, static_cast<float>(point.z));
      map.rMax = std::max(map.rMax, static_cast<float>(radiusOf(point)));
    }
  }
  for (int row = 0; row < cells; ++row) {
    for (int column = 0; column < cells; ++column) {
      const double z = map.zMin + (row + 0.5) / cells * (map.zMax - map.zMin);
      map.cells.push_back(plane.at((column + 0.5) / cells * map.rMax, z));
    }
  }
  return map;
}

/// How far a function of r and z is from the probes, as a share of their field.
struct Miss {
  double rms, mean;
  std::string region, worst;
};

template <class Function>
Miss missOf(const Function& cellAt, const std::vector<Probe>& probes, const geo::Geometry& geometry) {
  double sum = 0;
  double squares = 0;
  double missedSum = 0;
  double missedSquares = 0;
  std::pair<double, const Probe*> worst{-1, probes.data()};
  for (const Probe& at : probes) {
    const double radius = radiusOf(at.point);
    const auto value = cellAt(radius, at.point.z);
    const double missed =
        length(at.tesla - Vector{value.r * at.point.x / radius, value.r * at.point.y / radius, value.z});
    sum += length(at.tesla);
    squares += dot(at.tesla, at.tesla);
    missedSum += missed;
    missedSquares += square(missed);
    worst = missed > worst.first ? std::pair{missed, &at} : worst;
  }
  const auto& [x, y, z] = worst.second->point;
  return {sqrt(missedSquares / squares), missedSum / sum, geometry.regions()[worst.second->region].name,
          concat(worst.first, " T at (", x, ", ", y, ", ", z, ") mm")};
}

void checkSymmetry(const HalfPlane& plane, const std::vector<Probe>& probes, const geo::Geometry& geometry,
                   double tolerance) {
  const Miss miss = missOf([&](double radius, double z) { return plane.at(radius, z); }, probes, geometry);
  if (!(miss.rms <= tolerance)) {
    throw InputError(concat("the field in region '", miss.region,
                            "' is neither uniform nor a function of r and z: it departs from one by ",
                            100 * miss.rms, "%, and by ", miss.worst,
                            ". To accept that, raise field_tolerance"));
  }
}

/// By the mean, since an edge such as a solenoid's is blurred over one cell and would rule the squares.
void checkMap(const RzGrid<FieldCell>& map, const std::vector<Probe>& probes, const geo::Geometry& geometry,
              double tolerance) {
  const detail::FieldTable table{{}, map};
  const detail::FieldView view = table.view([](const auto& column) { return column.onHost(); });
  const auto mapped = [&](double radius, double z) {
    return view.vectorAt(static_cast<float>(square(radius)), static_cast<float>(z));
  };
  if (const Miss miss = missOf(mapped, probes, geometry); !(miss.mean <= tolerance)) {
    throw InputError(concat("the map of the field in region '", miss.region, "' misses it by ",
                            100 * miss.mean, "%, and by ", miss.worst,
                            "; raise field_cells or field_tolerance"));
  }
}

}  // namespace

MagneticField sampleField(const LiveGeometry& live, int cells, double tolerance) {
  const G4Field* field = onlyField(live);
  if (field == nullptr) {
    return {};
  }
  std::vector<Root> roots;
  findRoots(live, 0, roots);
  const std::vector<Probe> probes = probe(*field, live.geometry().host(), roots);
  if (probes.empty()) {
    throw InputError("the offloaded regions fill too little of their extent for the field to be sampled");
  }
  const Vector first = probes.front().tesla;
  if (std::ranges::all_of(
          probes, [&](const Probe& at) { return length(at.tesla - first) <= 1e-6 * length(first); })) {
    return {.uniform = {first.x, first.y, first.z}};
  }
  const HalfPlane plane{*field, unit(Vector{probes.front().point.x, probes.front().point.y, 0})};
  checkSymmetry(plane, probes, live.geometry(), tolerance);
  MagneticField mapped{.map = mapOf(plane, roots, cells)};
  checkMap(mapped.map, probes, live.geometry(), tolerance);
  return mapped;
}

}  // namespace bt::geant4
