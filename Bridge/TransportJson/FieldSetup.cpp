#include "Bridge/TransportJson/FieldSetup.h"

#include "Bridge/TrackingJson/DetectorSetup.h"

namespace bt {

void FieldSetup::Config::describe(Schema& schema) {
  schema.field("tesla", tesla, "A uniform field that fills the world").unit("T").range(-1000, 1000);
  schema.field("from_detector", fromDetector, "Adds the field, or field map, of setup.detector");
}

FieldSetup::FieldSetup(const Config& config, Setup& setup) : field_{.uniform = config.tesla} {
  if (config.fromDetector) {
    const Detector& detector = setup.get<DetectorSetup>().detector();
    field_.solenoid = detector.field;
    field_.map = detector.fieldMap;
  }
}

}  // namespace bt
