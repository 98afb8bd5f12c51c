#include "Bridge/Geant4/detail/Shared.h"

#include <G4TransportationManager.hh>
#include <map>

#include "Bridge/Geant4/detail/FieldSampler.h"
#include "Bridge/Geant4/detail/Processes.h"
#include "Core/Base/Error.h"

namespace bt::geant4 {
namespace {

transport::NuclearRate nuclearRatesIn(const LiveGeometry& live) {
  std::map<int, G4HadronicProcess*> processes;
  for (const int pdgId : offloadedParticles) {
    if (G4HadronicProcess* process = nuclearProcess(pdgId)) {
      processes[pdgId] = process;
    }
  }
  if (processes.empty()) {
    return {};
  }
  return [processes, &live](int pdgId, int material, double energy) {
    return processes.contains(pdgId)
               ? nuclearRate(*processes.at(pdgId), pdgId, *live.originals().materials[material], energy)
               : 0;
  };
}

}  // namespace

Run::Run(const offload::OffloadConfig& config)
    : live{*G4TransportationManager::GetTransportationManager()->GetNavigatorForTracking()->GetWorldVolume(),
           config.regions, config.steppingAction},
      transport{live.geometry(), sampleField(live, config.fieldCells, config.fieldTolerance),
                config.transport, nuclearRatesIn(live)},
      engine{transport, config} {}

std::shared_ptr<Run> Shared::run() {
  const std::scoped_lock lock{mutex_};
  if (!run_) {
    run_ = std::make_shared<Run>(config);
  }
  return run_;
}

void Shared::forgetRun() {
  const std::scoped_lock lock{mutex_};
  run_.reset();
}

OffloadTotals Shared::totals() const {
  const std::scoped_lock lock{mutex_};
  const offload::EngineTotals totals = run_ ? run_->engine.totals() : offload::EngineTotals{};
  const transport::HandoverSums& sums = totals.sums;
  return {.handed = sums.handed * CLHEP::GeV,
          .deposited = sums.deposited * CLHEP::GeV,
          .returned = sums.returned * CLHEP::GeV,
          .leftWorld = sums.leftWorld * CLHEP::GeV,
          .abandoned = sums.abandoned * CLHEP::GeV,
          .handedTracks = totals.handedTracks,
          .steps = totals.steps,
          .returnedTracks = totals.returnedTracks,
          .nuclearReactions = totals.nuclearReactions,
          .loopers = sums.loopers,
          .stuck = sums.stuck,
          .batches = totals.batches,
          .sharedBatches = totals.sharedBatches,
          .hitFlushes = sums.hitFlushes};
}

std::string Shared::summary() const {
  const OffloadTotals run = totals();
  if (run.handedTracks == 0) {
    return "";
  }
  const std::scoped_lock lock{mutex_};
  const auto inGeV = [](double energy) { return concat(energy / CLHEP::GeV, " GeV"); };
  return concat("bunchtrain (", nameOf(run_->engine.device().backend()), ") took ", run.handedTracks,
                " tracks with ", inGeV(run.handed), ", and deposited ", inGeV(run.deposited),
                ".\n  It returned ", run.steps, " steps, and ", run.returnedTracks, " tracks and ",
                run.nuclearReactions, " nuclear reactions with ", inGeV(run.returned), ".\n  ",
                inGeV(run.leftWorld), " left the world; ", run.loopers, " loopers and ", run.stuck,
                " stuck tracks were ended with ", inGeV(run.abandoned), ".\n");
}

}  // namespace bt::geant4
