// g4_offload OPTIONS.json RESULTS.json: a Geant4 application that runs with or without the offload.

#include <G4EmStandardPhysics.hh>
#include <G4FastSimulationPhysics.hh>
#include <G4HadronicProcess.hh>
#include <G4PhysListFactory.hh>
#include <G4ProcessTable.hh>
#include <G4RunManagerFactory.hh>
#include <G4Track.hh>
#include <G4UImanager.hh>
#include <chrono>
#include <ctime>
#include <fstream>
#include <iostream>

#include "Bridge/Framework/JobFile.h"
#include "Bridge/Geant4/OffloadPhysics.h"
#include "standalone/benchmarks/offload/Detector.h"
#include "standalone/benchmarks/offload/Scoring.h"

namespace bt::bench {
namespace {

class ElectronuclearBias final : public G4VPhysicsConstructor {
public:
  explicit ElectronuclearBias(double factor) : G4VPhysicsConstructor{"bias"}, factor_{factor} {}

  void ConstructParticle() override {}
  void ConstructProcess() override {
    for (const auto& [name, particle] : {std::pair{"electronNuclear", "e-"}, {"positronNuclear", "e+"}}) {
      dynamic_cast<G4HadronicProcess&>(*G4ProcessTable::GetProcessTable()->FindProcess(name, particle))
          .MultiplyCrossSectionBy(factor_);
    }
  }

private:
  double factor_;
};

G4VModularPhysicsList* newPhysics(const std::string& name) {
  if (name != "em") {
    return G4PhysListFactory{0}.GetReferencePhysList(name);
  }
  auto* list = new G4VModularPhysicsList;
  list->RegisterPhysics(new G4EmStandardPhysics{0});
  return list;
}

Json jsonOf(const OffloadTotals& totals) {
  Json json;
  json["handed"] = totals.handed;
  json["deposited"] = totals.deposited;
  json["returned"] = totals.returned;
  json["left_world"] = totals.leftWorld;
  json["abandoned"] = totals.abandoned;
  json["handed_tracks"] = totals.handedTracks;
  json["nuclear_reactions"] = totals.nuclearReactions;
  json["stuck"] = totals.stuck;
  json["shared_batches"] = totals.sharedBatches;
  json["hit_flushes"] = totals.hitFlushes;
  return json;
}

Json run(const Options& options) {
  const G4RunManagerType type = options.manager == "serial" ? G4RunManagerType::SerialOnly
                                : options.manager == "mt"   ? G4RunManagerType::MTOnly
                                                            : G4RunManagerType::TaskingOnly;
  const std::unique_ptr<G4RunManager> manager{G4RunManagerFactory::CreateRunManager(type, options.threads)};
  G4VModularPhysicsList* physics = newPhysics(options.physics);
  if (options.electronuclearBias != 1) {
    physics->RegisterPhysics(new ElectronuclearBias{options.electronuclearBias});
  }
  OffloadPhysics* offload = nullptr;
  if (!options.offload.isNull()) {
    offload =
        new OffloadPhysics{options.offload.isString() ? options.offload.asString() : options.offload.dump()};
    offload->keepTrackInformation([](const G4Track& track) {
      return new Pedigree{static_cast<const Pedigree*>(track.GetUserInformation())->primaryId};
    });
    physics->RegisterPhysics(offload);
  }
  if (!options.modelRegion.empty()) {
    auto* models = new G4FastSimulationPhysics;
    models->ActivateFastSimulation("e-");
    physics->RegisterPhysics(models);
  }
  auto* detector = new Detector{options};
  auto* actions = new Actions{options};
  detector->setField(options.runs.at(0).tesla);
  manager->SetUserInitialization(detector);
  manager->SetUserInitialization(physics);
  manager->SetUserInitialization(actions);
  manager->Initialize();
  manager->BeamOn(0);  // builds Geant4's tables, which no run is then timed with

  Json runs = Json::list();
  for (const Options::RunOptions& own : options.runs) {
    detector->setField(own.tesla);
    if (!own.gdml.empty()) {
      detector->setGdml(own.gdml);
      manager->ReinitializeGeometry(true);
    }
    for (const std::string& command : own.commands) {
      if (G4UImanager::GetUIpointer()->ApplyCommand(command) != 0) {
        throw std::runtime_error("Geant4 refuses " + command);
      }
    }
    const auto start = std::chrono::steady_clock::now();
    const std::clock_t cpuStart = std::clock();
    manager->BeamOn(own.events);
    Json& json = runs.elements().emplace_back();
    json["wall_s"] = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    json["cpu_s"] = static_cast<double>(std::clock() - cpuStart) / CLOCKS_PER_SEC;
    json["events"] = actions->takeEvents();
    json["totals"] = jsonOf(offload != nullptr ? offload->totals() : OffloadTotals{});
  }
  return runs;
}

}  // namespace
}  // namespace bt::bench

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: g4_offload OPTIONS.json RESULTS.json\n";
    return 2;
  }
  try {
    bt::Json json;
    bt::applyFile(json, argv[1]);
    bt::bench::Options options;
    bt::Schema schema;
    options.describe(schema);
    schema.read(json);
    std::ofstream{argv[2]} << bt::bench::run(options).dump() << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
