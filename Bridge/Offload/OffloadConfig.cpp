#include "Bridge/Offload/OffloadConfig.h"

#include "Bridge/Framework/DeviceKeys.h"
#include "Bridge/Framework/JobFile.h"
#include "Bridge/TransportJson/TransportKeys.h"
#include "Core/Base/Error.h"

namespace bt::offload {

OffloadConfig readOffloadConfig(const std::string& fileOrText) {
  OffloadConfig config;
  Schema schema;
  schema.ignore("format");  // a job's, which applyOverlay checks
  schema.field("regions", config.regions, "Where electrons, positrons and photons are offloaded").required();
  describeDevice(schema, config.device);
  describeStepping(schema, config.transport);
  schema.field("track_buffer", config.trackBuffer, "The most tracks that wait for transport").range(1, 1e7);
  schema.field("hit_buffer", config.hitBuffer, "The most steps that lie on the device").range(1, 1e9);
  schema.field("flush_threshold", config.flushThreshold, "How full either buffer gets before it is emptied")
      .above(0)
      .atMost(1);
  schema.field("max_crossings", config.maxCrossings, "A track that came back so often stays with Geant4")
      .range(1, 1e6);
  schema.field("field_cells", config.fieldCells, "Of a field map, in r and in z").range(2, 2048);
  schema.field("field_tolerance", config.fieldTolerance, "The largest relative error of that map").above(0);
  schema.field("stepping_action", config.steppingAction,
               "The stepping actions get every step that deposits energy");
  schema.field("summary", config.summary, "Print each run's totals");
  schema.check([&] {
    if (config.regions.empty()) {
      throw InputError("regions must name at least one region");
    }
  });
  Json json;
  applyOverlay(json, fileOrText);
  schema.read(json);
  return config;
}

}  // namespace bt::offload
