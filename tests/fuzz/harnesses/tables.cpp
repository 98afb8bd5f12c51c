// Particle tables, selection models, LEP's measurements and adapted states. The first line says which.

#include "Bridge/HardProcessJson/StateFile.h"
#include "Bridge/LepJson/MeasurementFile.h"
#include "Bridge/ParticleJson/ParticleSetup.h"
#include "Bridge/SelectionJson/ModelJson.h"
#include "tests/fuzz/Harness.h"

namespace bt::fuzz::tables_input {
namespace {

void readParticles(const InputFolder& folder) {
  const ParticleSetup setup{{.file = {folder / "table.json"},
                             .overlay = {},
                             .changes = folder.has("changes") ? readJsonFile(folder / "changes") : Json{}}};
  for (const Species& species : setup.table().all()) {
    require(setup.table().indexOf(species.antiparticle) >= 0, "an antiparticle is in the table");
  }
}

void readMeasurements(const std::string& path) {
  const LepAnalysis analysis{readLepMeasurements(path)};
  for (const LepMeasurement& measurement : analysis.measurements()) {
    analysis.predict(analysis.emptySums(), measurement);
  }
}

}  // namespace

BT_HARNESS(tables) {
  const std::string_view kind = takeUpTo(input);
  const InputFolder folder{input, "table.json"};
  const std::string path = folder / "table.json";
  if (kind == "particles") {
    readParticles(folder);
  } else if (kind == "selection") {
    selectionModelFrom(readJsonFile(path));
  } else if (kind == "lep") {
    readMeasurements(path);
  } else {
    loadAdaptedState(path, Json::object({{"process", "e+ e- > u u~"}, {"cuts", Json::list({1, 2})}}));
  }
}

}  // namespace bt::fuzz::tables_input
