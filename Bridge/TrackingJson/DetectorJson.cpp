#include "Bridge/TrackingJson/DetectorJson.h"

#include "Bridge/Framework/Schema.h"
#include "Core/Base/Error.h"

namespace bt {
namespace {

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

void checkFormat(const Json& json) {
  if (!json.isObject() || json.find("format") == nullptr) {
    json.fail(concat("not a detector file, which is an object with \"format\": ", detectorFormat));
  }
  int format = 0;
  Schema schema;
  schema.field("format", format, "Version of the file format").required();
  schema.read(Json::object({{"format", json.at("format")}}));
  if (format != detectorFormat) {
    json.at("format").fail(
        concat("detector format ", format, " is unknown; this version reads ", detectorFormat));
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
  Schema schema;
  schema.ignore("format");
  schema.ignore("iteration");
  schema.field("name", detector.name, "Shown in messages");
  schema
      .object("field", "The magnetic field",
              [&](Schema& keys) { describe(keys, detector.field, Extent::whole); })
      .required();
  schema.object("layer_defaults", "Keys that layers may leave out",
                [&](Schema& keys) { describe(keys, sample, Extent::patch); });
  schema.field("layers", layers, "The layers, numbered from 0").required();
  schema.read(json);

  if (layers.elements().empty() || layers.elements().size() > maxLayers) {
    layers.fail(concat("layers: a detector has 1 to ", maxLayers, " layers, not ", layers.elements().size()));
  }
  const Json* defaults = json.find("layer_defaults");
  for (const Json& layer : layers.elements()) {
    const std::string path = concat("layers.", detector.layers.size());
    read(detector.layers.emplace_back(), defaults != nullptr ? withDefaults(layer, *defaults) : layer, path,
         Extent::whole);
    checkAfter(layer, detector);
  }
  return detector;
}

Json detectorToJson(const Detector& detector) {
  Json layers = Json::list();
  for (const Layer& layer : detector.layers) {
    layers.elements().push_back(write(layer));
  }
  return Json::object({{"format", detectorFormat},
                       {"name", detector.name},
                       {"field", write(detector.field)},
                       {"layers", layers}});
}

void patchField(Detector& detector, const Json& patch, const std::string& path) {
  read(detector.field, patch, path, Extent::patch);
  checkAfter(patch, detector);
}

void patchAllLayers(Detector& detector, const Json& patch, const std::string& path) {
  for (Layer& layer : detector.layers) {
    read(layer, patch, path, Extent::patch);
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
  // Elements of a list are addressed by index, so the list gets a schema of its own.
  Schema schema;
  schema.list(path, detector.layers, "The layers",
              [](Schema& keys, Layer& layer) { describe(keys, layer, Extent::patch); });
  schema.read(Json::object({{path, patch}}));
  checkAfter(patch, detector);
}

}  // namespace bt
