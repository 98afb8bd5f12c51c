#include "IterationCommand.h"

#include "Bridge/Framework/JobFile.h"
#include "Bridge/TrackingJson/DetectorSetup.h"
#include "Bridge/TrackingJson/IterationJson.h"
#include "TrackJob.h"

namespace bt {
namespace {

DetectorSetup detectorNamed(const std::string& name, const Catalogs& catalogs) {
  Json given;
  applySetting(given, concat(keyOfDetector(name), "=", Json{name}.dump()), "--detector");
  DetectorSetup::Config config;
  Schema schema;
  config.describe(schema);
  schema.read(given);
  return {config, catalogs};
}

}  // namespace

Json assembleIteration(const CommandLine& line, const Catalogs& catalogs) {
  if (!line.has("detector")) {
    throw InputError("iteration needs --detector NAME|FILE; 'bunchtrain modules' lists the names");
  }
  const DetectorSetup setup = detectorNamed(line.value("detector"), catalogs);
  IterationConfig iteration = setup.defaultIteration();
  for (const std::string& operand : line.operands) {
    const Json patch =
        operand.starts_with('{') ? parseJson(operand, {"the patch", ""}) : readJsonFile(operand);
    iteration = patchIteration(iteration, patch, setup.detector(), catalogs);
  }
  Json settings;
  for (const std::string& setting : line.all("set")) {
    applySetting(settings, setting);
  }
  return iterationToJson(patchIteration(iteration, settings, setup.detector(), catalogs), setup.detector());
}

}  // namespace bt
