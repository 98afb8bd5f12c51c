#include "Bridge/TrackingJson/DetectorJson.h"

#include <algorithm>

#include "Bridge/Framework/FormatVersion.h"
#include "Bridge/Framework/Schema.h"
#include "Core/Base/Error.h"

namespace bt {
namespace {

/// Modules and dead regions. What layers share is copied to each.
constexpr std::size_t mostParts = 1'000'000;

/// A whole description needs certain keys; a patch needs none.
enum class Extent { whole, patch };

void need(Schema::Field& field, Extent extent) {
  if (extent == Extent::whole) {
    field.required();
  }
}

void describe(Schema& schema, SolenoidField& field, Extent extent) {
  need(schema.field("central", field.central, "Bz at the origin").unit("T"), extent);
  schema.field("linear_z", field.linearZ, "Coefficient of z").unit("T/mm");
  schema.field("quadratic_z", field.quadraticZ, "Coefficient of z^2").unit("T/mm^2");
  schema.field("quadratic_r", field.quadraticR, "Relative coefficient of r^2").unit("1/mm^2");
}

void describeModule(Schema& schema, SensorModule& module) {
  schema.field("centre", module.centre, "x, y, z").unit("mm").required();
  schema.field("normal", module.normal, "Unit vector").required();
  schema.field("u_axis", module.uAxis, "Unit vector in the precise direction").required();
  schema.field("half_width", module.halfWidth, "In u, at the lowest v").unit("mm").above(0).required();
  schema.field("far_half_width", module.farHalfWidth, "At the highest v; 0 for a rectangle")
      .unit("mm")
      .atLeast(0);
  schema.field("half_length", module.halfLength, "In v = normal x u").unit("mm").above(0).required();
  schema.field("half_thickness", module.halfThickness, "Along the normal").unit("mm").atLeast(0);
  schema.field("id", module.id, "The experiment's number");
  schema.field("strip_rows", module.stripRows, "Strips end to end along v; 0 if v is measured").atLeast(0);
  schema.field("sigma_u", module.sigmaU, "Resolution in u; 0 for the layer's").unit("mm").atLeast(0);
}

void describeDeadRegion(Schema& schema, DeadRegion& region) {
  schema.field("phi_min", region.phiMin, "Start in phi").unit("rad").required();
  schema.field("phi_max", region.phiMax, "End in phi; below the start if it wraps around")
      .unit("rad")
      .required();
  schema.field("q_min", region.qMin, "Start in z for a barrel, in r for an endcap").unit("mm").required();
  schema.field("q_max", region.qMax, "End in z or r").unit("mm").required();
}

void describe(Schema& schema, Layer& layer, Extent extent) {
  need(schema.choice("kind", layer.kind, {{"barrel", LayerKind::barrel}, {"endcap", LayerKind::endcap}},
                     "barrel or endcap"),
       extent);
  need(schema.field("r_min", layer.rMin, "Inner radius").unit("mm").atLeast(0), extent);
  need(schema.field("r_max", layer.rMax, "Outer radius").unit("mm").atLeast(0), extent);
  need(schema.field("z_min", layer.zMin, "Lower end in z").unit("mm"), extent);
  need(schema.field("z_max", layer.zMax, "Upper end in z").unit("mm"), extent);
  need(schema.field("sigma_r_phi", layer.sigmaRPhi, "Resolution in r-phi").unit("mm").above(0), extent);
  schema.field("sigma_r", layer.sigmaR, "Resolution in r").unit("mm").atLeast(0);
  schema.field("sigma_z", layer.sigmaZ, "Resolution in z").unit("mm").atLeast(0);
  schema.field("radiation_lengths", layer.radiationLengths, "x / X0 at normal incidence").atLeast(0);
  schema.field("xi", layer.xi, "Bethe scale (K / 2) (Z / A) x at normal incidence").unit("GeV").atLeast(0);
  schema.field("subdetector", layer.subdetector, "The experiment's number");
  schema.field("pixel", layer.pixel, "Whether its sensors are pixels");
  schema.field("stereo", layer.stereo, "Whether it is the turned side of double strips");
  schema.field("measures_charge", layer.measuresCharge, "Whether cuts on the cluster charge apply");
  schema.field("gap_min", layer.gapMin, "Start of a range of z or r without sensors").unit("mm");
  schema.field("gap_max", layer.gapMax, "End of that range").unit("mm");
  schema.list("modules", layer.modules, "Planar sensors, numbered from 0", describeModule);
  schema.list("dead_regions", layer.deadRegions, "Where it gives no hits", describeDeadRegion);
}

/// One of the two lists that hold a map's values.
template <class Cell>
struct MapQuantity {
  const char* key;
  const char* unit;
  float Cell::*member;
};

constexpr std::array<MapQuantity<FieldCell>, 2> quantitiesOf(const RzGrid<FieldCell>& /*map*/) {
  return {{{"bz", "T", &FieldCell::z}, {"br", "T", &FieldCell::r}}};
}

constexpr std::array<MapQuantity<MaterialCell>, 2> quantitiesOf(const RzGrid<MaterialCell>& /*map*/) {
  return {{{"radiation_lengths", "", &MaterialCell::radiationLengths}, {"xi", "GeV", &MaterialCell::xi}}};
}

using MapValues = std::array<std::vector<float>, 2>;

template <class Cell>
void describeMap(Schema& schema, RzGrid<Cell>& map, MapValues& values) {
  schema.field("z_min", map.zMin, "Lower edge in z").unit("mm");
  schema.field("z_max", map.zMax, "Upper edge in z").unit("mm").required();
  schema.field("r_max", map.rMax, "Outer edge").unit("mm").above(0).required();
  schema.field("z_cells", map.zCells, "Cells in z").atLeast(1).required();
  schema.field("r_cells", map.rCells, "Cells in r").atLeast(1).required();
  if constexpr (std::is_same_v<Cell, FieldCell>) {
    schema.field("axis_x", map.axisX, "Of the map's axis, which is parallel to z").unit("mm");
    schema.field("axis_y", map.axisY, "The same in y").unit("mm");
  }
  const auto quantities = quantitiesOf(map);
  schema.field(quantities[0].key, values[0], "For each cell, r running fastest")
      .unit(quantities[0].unit)
      .required();
  schema.field(quantities[1].key, values[1], "The same; 0 if left out").unit(quantities[1].unit);
}

/// An empty object is no map.
template <class Cell>
RzGrid<Cell> readMap(const Json& json, const std::string& path) {
  RzGrid<Cell> map;
  if (json.isObject() && json.members().empty()) {
    return map;
  }
  MapValues values;
  Schema schema;
  describeMap(schema, map, values);
  schema.read(json, path);
  const auto quantities = quantitiesOf(map);
  for (int which = 0; which < (values[1].empty() ? 1 : 2); ++which) {
    const char* key = quantities[which].key;
    if (std::ssize(values[which]) != std::int64_t{map.zCells} * map.rCells) {
      json.at(key).fail(concat(path, ".", key, ": has ", values[which].size(), " values for ", map.zCells,
                               " x ", map.rCells, " cells"));
    }
    map.cells.resize(values[which].size());
    for (std::size_t cell = 0; cell < map.cells.size(); ++cell) {
      map.cells[cell].*quantities[which].member = values[which][cell];
    }
  }
  return map;
}

template <class Cell>
void addMap(Json& file, const char* key, RzGrid<Cell> map) {
  if (map.cells.empty()) {
    return;
  }
  MapValues values;
  for (const Cell& cell : map.cells) {
    for (int which = 0; which < 2; ++which) {
      values[which].push_back(cell.*quantitiesOf(map)[which].member);
    }
  }
  Schema schema;
  describeMap(schema, map, values);
  file[key] = schema.write();
}

template <class T>
void read(T& value, const Json& json, const std::string& path, Extent extent) {
  Schema schema;
  describe(schema, value, extent);
  schema.read(json, path);
}

template <class T>
Json write(T value) {
  Schema schema;
  describe(schema, value, Extent::whole);
  return schema.write();
}

/// Blames `cause` if the detector is unusable.
void checkAfter(const Json& cause, const Detector& detector) {
  try {
    check(detector);
  } catch (const InputError& error) {
    cause.fail(error.what());
  }
}

/// The same for the latest layer alone, since the others have passed.
void checkLatestLayer(const Json& cause, const Detector& detector) {
  try {
    check(Detector{.layers = {detector.layers.back()}});
  } catch (const InputError&) {
    checkAfter(cause, detector);  // for the layer's number
  }
}

/// Refuses a patch whose lists are too long to be given to so many layers.
void checkSharedLists(const Json& patch, std::size_t layers) {
  std::size_t parts = 0;
  for (const char* key : {"modules", "dead_regions"}) {
    if (const Json* list = patch.isObject() ? patch.find(key) : nullptr; list != nullptr && list->isList()) {
      parts += list->elements().size() * layers;
    }
  }
  if (parts > mostParts) {
    patch.fail(
        concat("this gives the layers more than the limit of ", mostParts, " modules and dead regions"));
  }
}

void checkFormat(const Json& json) {
  if (!json.isObject() || json.find("format") == nullptr) {
    json.fail(concat("not a detector file, which is an object with \"format\": ", detectorFormat));
  }
  checkFormatVersion(json, "detector", detectorFormat);
}

bool hasAnyOf(const Json& patch, std::initializer_list<const char*> keys) {
  return patch.isObject() && std::ranges::any_of(keys, [&](const char* key) {
           return patch.find(key) != nullptr && !patch.at(key).isNull();
         });
}

void patchLayer(Detector& detector, std::size_t index, const Json& patch, const std::string& path) {
  read(detector.layers[index], patch, path, Extent::patch);
  if (!detector.materialMap.cells.empty() && hasAnyOf(patch, {"radiation_lengths", "xi"})) {
    patch.fail(
        path +
        ": a layer's material has no effect beside a material map; set material_map to {} to remove that");
  }
}

Json withDefaults(Json layer, const Json& defaults) {
  if (layer.isObject() && !defaults.isNull()) {
    for (const auto& [key, value] : defaults.members()) {
      if (layer.find(key) == nullptr) {
        layer[key] = value;
      }
    }
  }
  return layer;
}

}  // namespace

Detector detectorFromJson(const Json& json) {
  checkFormat(json);
  Detector detector{.name = "unnamed"};
  Layer sample;
  Json layers;
  Json fieldMap;
  Json materialMap;
  Schema schema;
  schema.ignore("format");
  schema.ignore("iteration");
  schema.field("name", detector.name, "Shown in messages");
  need(schema.object("field", "The magnetic field",
                     [&](Schema& keys) { describe(keys, detector.field, Extent::whole); }),
       hasAnyOf(json, {"field_map"}) ? Extent::patch : Extent::whole);
  schema.field("field_map", fieldMap, "Stands in for the field");
  schema.field("material_map", materialMap, "Stands in for the layers' material");
  schema.object("layer_defaults", "Keys that layers may leave out",
                [&](Schema& keys) { describe(keys, sample, Extent::patch); });
  schema.field("layers", layers, "The layers, numbered from 0").required();
  schema.read(json);

  if (layers.elements().empty() || layers.elements().size() > maxLayers) {
    layers.fail(concat("layers: a detector has 1 to ", maxLayers, " layers, not ", layers.elements().size()));
  }
  const Json* defaults = json.find("layer_defaults");
  if (defaults != nullptr) {
    checkSharedLists(*defaults, layers.elements().size());
  }
  for (const Json& layer : layers.elements()) {
    const std::string path = concat("layers.", detector.layers.size());
    read(detector.layers.emplace_back(), defaults != nullptr ? withDefaults(layer, *defaults) : layer, path,
         Extent::whole);
    checkLatestLayer(layer, detector);
  }
  setFieldMap(detector, fieldMap, "field_map");
  setMaterialMap(detector, materialMap, "material_map");
  return detector;
}

Json detectorToJson(const Detector& detector) {
  Json layers = Json::list();
  for (const Layer& layer : detector.layers) {
    layers.elements().push_back(write(layer));
  }
  Json file = Json::object({{"format", detectorFormat},
                            {"name", detector.name},
                            {"field", write(detector.field)},
                            {"layers", layers}});
  addMap(file, "field_map", detector.fieldMap);
  addMap(file, "material_map", detector.materialMap);
  return file;
}

void setFieldMap(Detector& detector, const Json& map, const std::string& path) {
  if (!map.isNull()) {
    detector.fieldMap = readMap<FieldCell>(map, path);
    checkAfter(map, detector);
  }
}

void setMaterialMap(Detector& detector, const Json& map, const std::string& path) {
  if (!map.isNull()) {
    detector.materialMap = readMap<MaterialCell>(map, path);
    checkAfter(map, detector);
  }
}

void patchField(Detector& detector, const Json& patch, const std::string& path) {
  read(detector.field, patch, path, Extent::patch);
  if (!detector.fieldMap.cells.empty() &&
      hasAnyOf(patch, {"central", "linear_z", "quadratic_z", "quadratic_r"})) {
    patch.fail(path + ": has no effect beside a field map; set field_map to {} to remove that");
  }
  checkAfter(patch, detector);
}

void patchAllLayers(Detector& detector, const Json& patch, const std::string& path) {
  checkSharedLists(patch, detector.layers.size());
  for (std::size_t index = 0; index < detector.layers.size(); ++index) {
    patchLayer(detector, index, patch, path);
  }
  checkAfter(patch, detector);
}

void patchLayers(Detector& detector, const Json& patch, const std::string& path) {
  if (patch.isNull()) {
    return;
  }
  if (!patch.isObject()) {
    patch.fail(path + ": expected an object whose keys are layer numbers");
  }
  // Elements of a list are addressed by index, so the patches are first spread over one.
  std::vector<Json> patches(detector.layers.size(), Json::object());
  Schema schema;
  schema.field(path, patches, "The layers");
  schema.read(Json::object({{path, patch}}));
  for (std::size_t index = 0; index < patches.size(); ++index) {
    patchLayer(detector, index, patches[index], concat(path, ".", index));
  }
  checkAfter(patch, detector);
}

}  // namespace bt
