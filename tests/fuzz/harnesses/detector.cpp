// `setup.detector` with its file, maps and patches, then an iteration; both must read back as they are
// written.

#include "Bridge/TrackingJson/DetectorJson.h"
#include "Bridge/TrackingJson/DetectorSetup.h"
#include "Bridge/TrackingJson/IterationJson.h"
#include "Core/Tracking/StandardFunctions.h"
#include "tests/fuzz/Harness.h"

namespace bt::fuzz::detector_input {

BT_HARNESS(detector) {
  const InputFolder folder{input, "setup.json"};
  Catalogs catalogs;
  addStandardFunctions(catalogs);
  DetectorSetup::Config config;
  Schema schema;
  config.describe(schema);
  schema.read(readJsonFile(folder / "setup.json"));
  const DetectorSetup setup{config, catalogs};
  const Detector& detector = setup.detector();
  if (!folder.has("iteration.json")) {
    requireAccepted([&] { detectorFromJson(parseJson(detectorToJson(detector).dump(), {})); });
    return;
  }
  const IterationConfig iteration =
      patchIteration(setup.defaultIteration(), readJsonFile(folder / "iteration.json"), detector, catalogs);
  check(iteration, detector);
  requireAccepted([&] { patchIteration({}, iterationToJson(iteration, detector), detector, catalogs); });
}

}  // namespace bt::fuzz::detector_input
