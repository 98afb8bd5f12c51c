#include "standalone/benchmarks/offload/Scoring.h"

#include <G4Event.hh>
#include <G4EventManager.hh>
#include <G4MaterialCutsCouple.hh>
#include <G4Navigator.hh>
#include <G4ParticleTable.hh>
#include <G4RandomDirection.hh>
#include <G4RunManager.hh>
#include <G4StackManager.hh>
#include <G4TouchableHistory.hh>
#include <G4TransportationManager.hh>
#include <G4UserEventAction.hh>
#include <G4UserStackingAction.hh>
#include <G4UserSteppingAction.hh>
#include <G4UserTrackingAction.hh>
#include <G4VSensitiveDetector.hh>
#include <G4VUserEventInformation.hh>
#include <G4VUserPrimaryGeneratorAction.hh>
#include <bit>
#include <set>

namespace bt::bench {
namespace {

struct Record final : G4VUserEventInformation {
  void Print() const override {}
  void expect(bool holds, const char* what) {
    if (!holds) {
      ++faults[what];
    }
  }

  double visible = 0, deposited = 0, leaked = 0, sideways = 0;
  std::uint64_t digest = 0;
  int hits = 0, returned = 0, primaries = 0;
  int owedToRegions = 0;  ///< steps that a region's stepping action has yet to see
  std::set<int> trackIds;
  std::map<std::string, int> faults, processes;
};

Record& record() {
  return static_cast<Record&>(*G4EventManager::GetEventManager()->GetUserInformation());
}

bool wasReturned(const G4Track& track) {
  return track.GetCreatorProcess() != nullptr &&
         track.GetCreatorProcess()->GetProcessType() == fParameterisation;
}

class Sensitive final : public G4VSensitiveDetector {
public:
  explicit Sensitive(const Options& options) : G4VSensitiveDetector{"active"}, options_{options} {}

  G4bool ProcessHits(G4Step* step, G4TouchableHistory* /*readout*/) override {
    const double energy = step->GetTotalEnergyDeposit();
    if (energy == 0) {
      return false;
    }
    Record& event = record();
    const G4StepPoint& before = *step->GetPreStepPoint();
    event.visible += energy;
    event.sideways += energy * before.GetPosition().y();
    ++event.hits;
    for (const double value :
         {energy, before.GetPosition().x(), before.GetGlobalTime(),
          1.0 * before.GetTouchable()->GetCopyNumber(), 1.0 * step->GetTrack()->GetTrackID()}) {
      event.digest = std::rotl(event.digest ^ std::bit_cast<std::uint64_t>(value), 23) * 0x9E3779B97F4A7C15U;
    }
    if (options_.check) {
      checkStep(*step, event);
      checkPlace(*step, event);
      checkEnd(*step, event);
    }
    return true;
  }

private:
  void checkStep(const G4Step& step, Record& event) const {
    const G4Track& track = *step.GetTrack();
    const G4StepPoint& before = *step.GetPreStepPoint();
    const G4StepPoint& after = *step.GetPostStepPoint();
    event.expect(event.trackIds.contains(track.GetTrackID()), "a hit names an unknown track");
    const auto* pedigree = dynamic_cast<const Pedigree*>(track.GetUserInformation());
    event.expect(pedigree != nullptr && pedigree->primaryId <= options_.multiplicity,
                 "a hit lacks its track's information");
    event.expect(before.GetWeight() == options_.weight && track.GetWeight() == options_.weight, "weight");
    event.expect(before.GetGlobalTime() >= options_.time && after.GetGlobalTime() >= before.GetGlobalTime(),
                 "time");
    event.expect(before.GetCharge() == track.GetParticleDefinition()->GetPDGCharge() ||
                     track.GetParticleDefinition()->IsGeneralIon(),
                 "charge");
    event.expect(track.GetMaterialCutsCouple()->GetMaterial() == before.GetMaterial(), "couple");
    event.expect(before.GetSensitiveDetector() == this, "another thread's detector");
    event.expect(track.GetOriginTouchable() != nullptr, "a track lacks its origin");
    event.expect((track.GetParentID() == 0) == (track.GetDynamicParticle()->GetPrimaryParticle() != nullptr),
                 "a track's primary particle");
    const bool wasOffloaded = track.GetCurrentStepNumber() == 0;
    if (std::abs(track.GetParticleDefinition()->GetPDGEncoding()) == 11 && wasOffloaded &&
        step.GetStepLength() > 0) {
      event.expect(
          before.GetKineticEnergy() - after.GetKineticEnergy() > 0.999 * step.GetTotalEnergyDeposit(),
          "energy loss");
      event.expect(step.GetStepLength() > 0.99 * step.GetDeltaPosition().mag() - 1e-3, "length");
    }
    ++event.processes[track.GetParticleDefinition()->GetParticleName() + " " +
                      after.GetProcessDefinedStep()->GetProcessName()];
  }

  /// Asks a navigator of its own about the start of the step, unless that lies near a surface.
  void checkPlace(const G4Step& step, Record& event) {
    const G4StepPoint& before = *step.GetPreStepPoint();
    const G4VTouchable& given = *before.GetTouchable();
    const G4ThreeVector local = given.GetHistory()->GetTopTransform().TransformPoint(before.GetPosition());
    const EInside inside = given.GetSolid()->Inside(local);
    event.expect(inside != kOutside || given.GetSolid()->DistanceToIn(local) < 2e-3,
                 "a step starts outside its volume");
    event.expect(before.GetPhysicalVolume()->GetCopyNo() == given.GetCopyNumber(), "a stale copy number");
    if (inside != kInside || given.GetSolid()->DistanceToOut(local) < 2e-3) {
      return;
    }
    event.expect(before.GetStepStatus() != fGeomBoundary, "a boundary in the bulk");
    navigator_.SetWorldVolume(given.GetVolume(given.GetHistoryDepth()));
    G4TouchableHistory found;
    navigator_.LocateGlobalPointAndUpdateTouchable(before.GetPosition(), &found, false);
    bool same = found.GetHistoryDepth() == given.GetHistoryDepth();
    for (int up = 0; same && up < given.GetHistoryDepth(); ++up) {
      same = found.GetVolume(up) == given.GetVolume(up) && found.GetCopyNumber(up) == given.GetCopyNumber(up);
    }
    event.expect(same, "touchable");
  }

  /// A detector that joins an offloaded particle's steps must learn that it has ended or left the volume.
  void checkEnd(const G4Step& step, Record& event) {
    const G4Track& track = *step.GetTrack();
    if (track.GetCurrentStepNumber() > 0) {
      return;
    }
    const G4StepPoint& before = *step.GetPreStepPoint();
    const G4StepPoint& after = *step.GetPostStepPoint();
    event.expect(goesOn_ == nullptr || goesOn_ == track.GetParticleDefinition(), "a particle ends unseen");
    const bool leaves = after.GetStepStatus() == fGeomBoundary;
    goesOn_ = track.GetTrackStatus() == fAlive && !leaves ? track.GetParticleDefinition() : nullptr;
    if (leaves) {
      const G4VTouchable& next = *after.GetTouchable();
      const G4LogicalVolume& volume = *next.GetVolume()->GetLogicalVolume();
      const G4ThreeVector local = next.GetHistory()->GetTopTransform().TransformPoint(after.GetPosition());
      event.expect(
          next.GetVolume() != before.GetPhysicalVolume() && next.GetVolume() == track.GetNextVolume() &&
              next.GetSolid()->DistanceToIn(local) < 2e-3 && after.GetMaterial() == volume.GetMaterial() &&
              after.GetSensitiveDetector() == volume.GetSensitiveDetector(),
          "the volume beyond a boundary");
    }
  }

  const Options& options_;
  const G4ParticleDefinition* goesOn_ = nullptr;
  G4Navigator navigator_;
};

class Gun final : public G4VUserPrimaryGeneratorAction {
public:
  explicit Gun(const Options& options) : options_{options} {}

  void GeneratePrimaries(G4Event* event) override {
    // As Geant4's threaded managers do; the serial one would go on with one stream.
    const long seeds[] = {options_.seed, event->GetEventID() + 1, 0};
    G4Random::setTheSeeds(seeds);
    G4ParticleTable& table = *G4ParticleTable::GetParticleTable();
    const auto& [x, y, z] = options_.position;
    const G4ThreeVector direction{options_.direction[0], options_.direction[1], options_.direction[2]};
    auto* vertex = new G4PrimaryVertex{x, y, z, options_.time};
    for (int index = 0; index < options_.multiplicity; ++index) {
      auto* particle = new G4PrimaryParticle{table.FindParticle(options_.particle)};
      particle->SetKineticEnergy(options_.energy);
      particle->SetMomentumDirection(direction.mag() > 0 ? direction.unit() : G4RandomDirection());
      particle->SetWeight(options_.weight);
      vertex->SetPrimary(particle);
    }
    event->AddPrimaryVertex(vertex);
    event->SetUserInformation(new Record);
  }

private:
  const Options& options_;
};

class Tracking final : public G4UserTrackingAction {
public:
  explicit Tracking(const Options& options) : options_{options} {}

  void PreUserTrackingAction(const G4Track* track) override {
    Record& event = record();
    const int parent = track->GetParentID();
    event.expect(parent == 0 || (event.trackIds.contains(parent) && parent < track->GetTrackID()),
                 "an orphan or cyclic parent");
    event.expect(event.trackIds.insert(track->GetTrackID()).second, "a track's number is used twice");
    event.returned += wasReturned(*track) ? 1 : 0;
    if (const G4VProcess* creator = track->GetCreatorProcess();
        creator != nullptr && creator->GetProcessName().ends_with("Nuclear")) {
      event.processes[creator->GetProcessName() + " " + track->GetParticleDefinition()->GetParticleName()]++;
    }
    if (parent == 0) {
      track->SetUserInformation(new Pedigree{track->GetTrackID()});
      const int number = G4EventManager::GetEventManager()->GetConstCurrentEvent()->GetEventID();
      if (++event.primaries == 2 && options_.abortEvery > 0 && number % options_.abortEvery == 0) {
        G4RunManager& manager = *G4RunManager::GetRunManager();
        options_.abortRun ? manager.AbortRun() : manager.AbortEvent();
      }
    }
    event.expect(track->GetUserInformation() != nullptr, "a track lacks its parent's information");
  }

  void PostUserTrackingAction(const G4Track* track) override {
    if (const auto* pedigree = dynamic_cast<const Pedigree*>(track->GetUserInformation())) {
      for (const G4Track* secondary : *fpTrackingManager->GimmeSecondaries()) {
        secondary->SetUserInformation(new Pedigree{pedigree->primaryId});
      }
    }
  }

private:
  const Options& options_;
};

class Stepping final : public G4UserSteppingAction {
public:
  void UserSteppingAction(const G4Step* step) override {
    Record& event = record();
    event.deposited += step->GetTotalEnergyDeposit();
    const G4Region& region = *step->GetPreStepPoint()->GetPhysicalVolume()->GetLogicalVolume()->GetRegion();
    event.owedToRegions += region.GetRegionalSteppingAction() != nullptr ? 1 : 0;
    const G4StepPoint& after = *step->GetPostStepPoint();
    if (after.GetStepStatus() == fWorldBoundary) {
      const bool isPositron = step->GetTrack()->GetParticleDefinition()->GetPDGEncoding() == -11;
      event.leaked += after.GetKineticEnergy() + (isPositron ? 2 * CLHEP::electron_mass_c2 : 0);
    }
  }
};

class RegionalStepping final : public G4UserSteppingAction {
public:
  void UserSteppingAction(const G4Step* /*step*/) override { --record().owedToRegions; }
};

class Deferring final : public G4UserStackingAction {
public:
  explicit Deferring(int stages) : stack_{stages == 1 ? fWaiting : fWaiting_1} {}

  void PrepareNewEvent() override { stackManager->SetNumberOfAdditionalWaitingStacks(1); }
  G4ClassificationOfNewTrack ClassifyNewTrack(const G4Track* track) override {
    return wasReturned(*track) ? stack_ : fUrgent;
  }

private:
  G4ClassificationOfNewTrack stack_;
};

Json objectOf(const std::map<std::string, int>& values) {
  Json object = Json::object();
  for (const auto& [name, value] : values) {
    object[name] = value;
  }
  return object;
}

class Collecting final : public G4UserEventAction {
public:
  Collecting(std::mutex& mutex, std::map<int, Json>& events) : mutex_{mutex}, events_{events} {}

  void EndOfEventAction(const G4Event* event) override {
    Record& made = record();
    made.expect(made.owedToRegions == 0, "a region's stepping action misses a step");
    const std::scoped_lock lock{mutex_};
    Json& json = events_[event->GetEventID()];
    json["aborted"] = event->IsAborted();
    json["visible"] = made.visible;
    json["sideways"] = made.sideways;
    json["deposited"] = made.deposited;
    json["leaked"] = made.leaked;
    json["digest"] = std::to_string(made.digest);
    json["hits"] = made.hits;
    json["returned"] = made.returned;
    json["faults"] = objectOf(made.faults);
    json["processes"] = objectOf(made.processes);
  }

private:
  std::mutex& mutex_;
  std::map<int, Json>& events_;
};

}  // namespace

G4VSensitiveDetector* newSensitiveDetector(const Options& options) {
  return new Sensitive{options};
}

G4UserSteppingAction* newRegionalAction() {
  return new RegionalStepping;
}

void Actions::Build() const {
  SetUserAction(new Gun{options_});
  SetUserAction(new Collecting{mutex_, events_});
  if (options_.check) {
    SetUserAction(new Tracking{options_});
    SetUserAction(new Stepping);
  }
  if (options_.deferReturned > 0) {
    SetUserAction(new Deferring{options_.deferReturned});
  }
}

Json Actions::takeEvents() {
  Json list = Json::list();
  for (const auto& [number, event] : std::exchange(events_, {})) {
    list.elements().push_back(event);
  }
  return list;
}

}  // namespace bt::bench
