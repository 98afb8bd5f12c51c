#include "Bridge/TrackingJson/DetectorSetup.h"

#include <algorithm>

#include "Bridge/MkFitGeometry/GeometryFile.h"
#include "Bridge/TrackingJson/DetectorJson.h"
#include "Bridge/TrackingJson/IterationJson.h"
#include "Core/Base/Text.h"

namespace bt {
namespace {

const NamedDetector& lookUp(const Json& name, const Catalogs& catalogs) {
  const std::vector<std::string> known = catalogs.names<NamedDetector>();
  auto found = std::ranges::find(known, name.asString());
  if (found == known.end()) {
    found = std::ranges::find(known, lowerCase(name.asString()), lowerCase);
  }
  if (found == known.end()) {
    name.fail("setup.detector.name: " + unknownName(NamedDetector::kind, name.asString(), known));
  }
  return catalogs.at<NamedDetector>(*found);
}

Detector buildNamed(const Json& name, const InputFile& sensors, const Catalogs& catalogs) {
  const NamedDetector& named = lookUp(name, catalogs);
  if (static_cast<bool>(named.fromSensorFile) == sensors.path.empty()) {
    name.fail(concat("the detector '", name.asString(), sensors.path.empty() ? "' needs a" : "' takes no",
                     " file of its sensors, setup.detector.sensors"));
  }
  return named.fromSensorFile ? named.fromSensorFile(sensors.path) : named.detector();
}

}  // namespace

void DetectorSetup::Config::describe(Schema& schema) {
  schema.field("name", name, "A detector that a plugin provides, such as toy-barrel");
  schema.field("file", file, "A detector file, or its contents");
  schema.field("mkfit_file", mkFitFile, "mkFit's binary geometry file");
  schema.field("sensors", sensors, "For a named detector that needs one, the file that lists its sensors");
  schema.field("field_map", fieldMap, "A map that stands in for the field; {} removes the detector's");
  schema.field("material_map", materialMap, "A map that stands in for the layers' material; {} removes it");
  schema.field("field", field, "Changes to the magnetic field, such as {\"central\": \"2 T\"}");
  schema.field("all_layers", allLayers, "Changes to every layer, such as {\"radiation_lengths\": 0.02}");
  schema.field("layers", layers, "Changes to single layers by number, such as {\"3\": {\"sigma_z\": 0.5}}");
  schema.check([this] {
    if (!name.isNull() && !file.json.isNull()) {
      throw InputError("has both 'name' and 'file'; set one of them to null");
    }
    if (!mkFitFile.path.empty() && !(name.isNull() && file.json.isNull())) {
      throw InputError("has 'mkfit_file' beside 'name' or 'file'; set all but one of them to null");
    }
  });
}

DetectorSetup::DetectorSetup(const Config& config, const Catalogs& catalogs) {
  const bool fromFile = !config.file.json.isNull();
  const bool named = !config.name.isNull();
  Detector detector;
  if (fromFile) {
    detector = detectorFromJson(config.file.json);
  } else if (named) {
    detector = buildNamed(config.name, config.sensors, catalogs);
  } else if (!config.mkFitFile.path.empty()) {
    detector = mkfit::readGeometry(config.mkFitFile.path);
  } else {
    return;
  }
  setFieldMap(detector, config.fieldMap.json, "setup.detector.field_map");
  setMaterialMap(detector, config.materialMap.json, "setup.detector.material_map");
  patchField(detector, config.field, "setup.detector.field");
  patchAllLayers(detector, config.allLayers, "setup.detector.all_layers");
  patchLayers(detector, config.layers, "setup.detector.layers");

  if (!named) {
    iteration_ = genericIteration(detector);
    if (const Json* own = fromFile ? config.file.json.find("iteration") : nullptr) {
      iteration_ = patchIteration(iteration_, *own, detector, catalogs);
    }
  } else {
    const auto& makeDefault = lookUp(config.name, catalogs).defaultIteration;
    iteration_ = makeDefault ? makeDefault() : genericIteration(detector);
  }
  detector_ = std::move(detector);
}

const Detector& DetectorSetup::detector() const {
  if (!detector_) {
    throw InputError("the job has no detector; set setup.detector.name or setup.detector.file");
  }
  return *detector_;
}

const IterationConfig& DetectorSetup::defaultIteration() const {
  detector();
  return iteration_;
}

}  // namespace bt
