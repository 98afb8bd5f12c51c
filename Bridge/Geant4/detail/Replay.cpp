#include "Bridge/Geant4/detail/Replay.h"

#include <G4EventManager.hh>
#include <G4HadronicProcess.hh>
#include <G4TouchableHistory.hh>
#include <G4TransportationManager.hh>
#include <G4UserSteppingAction.hh>
#include <G4VSensitiveDetector.hh>

#include "Bridge/Geant4/detail/Conversions.h"
#include "Bridge/Geant4/detail/Processes.h"

namespace bt::geant4 {
namespace {

using transport::ReportedStep;
using transport::TrackPoint;

constexpr std::size_t mostTouchablesKept = 20'000;

G4VUserTrackInformation* informationOf(const G4Track& track, const Shared& shared) {
  return shared.copyInformation && track.GetUserInformation() != nullptr ? shared.copyInformation(track)
                                                                         : nullptr;
}

void setPoint(G4StepPoint& point, const TrackPoint& from, const G4Track& track, double birthTime) {
  const G4ParticleDefinition& particle = *track.GetParticleDefinition();
  const G4LogicalVolume& volume = *track.GetVolume()->GetLogicalVolume();
  const double energy = from.energy * CLHEP::GeV;
  const double mass = particle.GetPDGMass();
  point.SetPosition(vectorOf(from.position));
  point.SetGlobalTime(from.time);
  point.SetLocalTime(from.time - birthTime);
  point.SetMomentumDirection(vectorOf(from.direction).unit());
  point.SetKineticEnergy(energy);
  point.SetVelocity(CLHEP::c_light *
                    (mass > 0 ? std::sqrt(energy * (energy + 2 * mass)) / (energy + mass) : 1));
  point.SetMass(mass);
  point.SetCharge(particle.GetPDGCharge());
  point.SetWeight(track.GetWeight());
  point.SetTouchableHandle(track.GetTouchableHandle());
  point.SetMaterial(volume.GetMaterial());
  point.SetMaterialCutsCouple(volume.GetMaterialCutsCouple());
  point.SetSensitiveDetector(volume.GetSensitiveDetector());
}

G4Track* newTrack(const G4Track& like, const G4StepPoint& at) {
  auto* particle =
      new G4DynamicParticle{like.GetParticleDefinition(), at.GetMomentumDirection(), at.GetKineticEnergy()};
  auto* track = new G4Track{particle, at.GetGlobalTime(), at.GetPosition()};
  track->SetWeight(at.GetWeight());
  return track;
}

}  // namespace

Ancestor::Ancestor(const G4Track& track, const Shared& shared, int timesReturned)
    : trackId{track.GetTrackID()},
      parentId{track.GetParentID()},
      crossings{timesReturned},
      weight{track.GetWeight()},
      birthTime{track.GetGlobalTime() - track.GetLocalTime()},
      vertexEnergy{track.GetVertexKineticEnergy()},
      vertex{track.GetVertexPosition()},
      vertexDirection{track.GetVertexMomentumDirection()},
      vertexVolume{track.GetLogicalVolumeAtVertex()},
      creator{track.GetCreatorProcess()},
      information{informationOf(track, shared)} {}

Replay::Replay(const LiveGeometry& live, const Shared& shared)
    : live_{live}, shared_{shared}, steppingAction_{nullptr} {
  if (shared.config.steppingAction) {
    steppingAction_ = G4EventManager::GetEventManager()->GetUserSteppingAction();
  }
  step_.NewSecondaryVector();
  for (const int pdgId : offloadedParticles) {
    auto* particle = new G4DynamicParticle{particleOf(pdgId), G4ThreeVector{0, 0, 1}, CLHEP::GeV};
    tracks_[pdgId] = std::make_unique<G4Track>(particle, 0, G4ThreeVector{});
    tracks_[pdgId]->SetStep(&step_);
  }
}

Replay::~Replay() {
  reset();
}

void Replay::reset() {
  cell_ = -1;
  for (const auto& [pdgId, track] : tracks_) {
    track->SetUserInformation(nullptr);  // the ancestors own it
  }
}

const G4TouchableHandle& Replay::touchableOf(std::int64_t cell) {
  if (cell == cell_) {
    return touchable_;
  }
  cell_ = cell;
  if (const auto known = lastingTouchables_.find(cell); known != lastingTouchables_.end()) {
    return touchable_ = known->second;
  }
  const LiveGeometry::Place place = live_.placeOf(cell);
  if (lastingTouchables_.size() == mostTouchablesKept) {
    lastingTouchables_.clear();
  }
  if (place.lasts) {
    lastingTouchables_[cell] = place.touchable;
  }
  return touchable_ = place.touchable;
}

const G4VProcess* Replay::processOf(const ReportedStep& step) {
  const G4VProcess*& process = processes_[{step.pdgId, step.end}];
  return process = process != nullptr ? process : geant4::processOf(step.pdgId, step.end);
}

G4Track& Replay::trackOf(int pdgId, const Ancestor& ancestor) {
  G4Track& track = *tracks_[pdgId];
  track.SetTrackID(ancestor.trackId);
  track.SetParentID(ancestor.parentId);
  track.SetWeight(ancestor.weight);
  track.SetVertexPosition(ancestor.vertex);
  track.SetVertexMomentumDirection(ancestor.vertexDirection);
  track.SetVertexKineticEnergy(ancestor.vertexEnergy);
  track.SetLogicalVolumeAtVertex(ancestor.vertexVolume);
  track.SetCreatorProcess(ancestor.creator);
  track.SetUserInformation(ancestor.information.get());
  return track;
}

void Replay::prepare(const ReportedStep& step, const Ancestor& ancestor) {
  G4Track& track = trackOf(step.pdgId, ancestor);
  track.SetTouchableHandle(touchableOf(step.cell));
  track.SetNextTouchableHandle(touchable_);
  G4StepPoint& before = *step_.GetPreStepPoint();
  G4StepPoint& after = *step_.GetPostStepPoint();
  setPoint(before, step.before, track, ancestor.birthTime);
  setPoint(after, step.after, track, ancestor.birthTime);
  const bool endsOnBoundary = step.end == ReportedStep::End::boundary;
  before.SetStepStatus(step.startsOnBoundary ? fGeomBoundary : fPostStepDoItProc);
  after.SetStepStatus(endsOnBoundary ? fGeomBoundary : fPostStepDoItProc);
  after.SetProcessDefinedStep(processOf(step));
  before.SetProcessDefinedStep(processOf(
      {.pdgId = step.pdgId,
       .end = step.startsOnBoundary ? ReportedStep::End::boundary : ReportedStep::End::scattering}));

  step_.SetTrack(&track);
  step_.SetStepLength(step.length);
  step_.SetTotalEnergyDeposit(step.deposit * CLHEP::GeV);
  step_.SetNonIonizingEnergyDeposit(0);
  step.startsOnBoundary ? step_.SetFirstStepFlag() : step_.ClearFirstStepFlag();
  endsOnBoundary ? step_.SetLastStepFlag() : step_.ClearLastStepFlag();

  track.SetPosition(after.GetPosition());
  track.SetGlobalTime(after.GetGlobalTime());
  track.SetLocalTime(after.GetLocalTime());
  track.SetMomentumDirection(after.GetMomentumDirection());
  track.SetKineticEnergy(after.GetKineticEnergy());
  track.SetVelocity(after.GetVelocity());
  track.SetStepLength(step.length);
  track.SetTrackStatus(step.after.energy > 0 ? fAlive : fStopAndKill);
}

void Replay::show() {
  if (G4VSensitiveDetector* detector = step_.GetPreStepPoint()->GetSensitiveDetector()) {
    detector->Hit(&step_);
  }
  if (steppingAction_ != nullptr) {
    steppingAction_->UserSteppingAction(&step_);
  }
}

void Replay::deliver(const ReportedStep& step, const Ancestor& ancestor) {
  prepare(step, ancestor);
  show();
}

G4Track* Replay::adopt(G4Track* track, const G4Track& parent, const G4VProcess* creator) const {
  track->SetParentID(parent.GetTrackID());
  track->SetCreatorProcess(creator);
  track->SetUserInformation(informationOf(parent, shared_));
  return track;
}

void Replay::react(const transport::ReturnedTrack& track, const Ancestor& ancestor, G4TrackVector& tracks) {
  prepare({.before = track.point, .after = track.point, .cell = track.cell, .pdgId = track.pdgId}, ancestor);
  const G4Track& projectile = *step_.GetTrack();
  G4HadronicProcess& process = *nuclearProcess(track.pdgId);
  // The first two calls leave the cross sections by which the last chooses a nucleus.
  G4ForceCondition condition = NotForced;
  process.StartTracking(step_.GetTrack());
  process.PostStepGetPhysicalInteractionLength(projectile, 0, &condition);
  G4VParticleChange& change = *process.PostStepDoIt(projectile, step_);
  change.UpdateStepForPostStep(&step_);
  step_.GetPostStepPoint()->SetProcessDefinedStep(&process);
  for (int index = 0; index < change.GetNumberOfSecondaries(); ++index) {
    tracks.push_back(adopt(change.GetSecondary(index), projectile, &process));
  }
  if (change.GetTrackStatus() != fStopAndKill) {
    tracks.push_back(
        adopt(newTrack(projectile, *step_.GetPostStepPoint()), projectile, handoverProcess(track.pdgId)));
    tracks.back()->SetTouchableHandle(touchable_);
  }
  change.Clear();
  process.EndTracking();
  if (step_.GetTotalEnergyDeposit() > 0) {
    show();
  }
}

void Replay::giveBack(const transport::ReturnedTrack& track, const Ancestor& ancestor,
                      G4TrackVector& tracks) {
  if (track.reacts) {
    react(track, ancestor, tracks);
    return;
  }
  // We know only the outsides of the volumes there, so Geant4 locates it.
  G4StepPoint at;
  at.SetPosition(vectorOf(track.point.position));
  at.SetMomentumDirection(vectorOf(track.point.direction).unit());
  at.SetKineticEnergy(track.point.energy * CLHEP::GeV);
  at.SetGlobalTime(track.point.time);
  at.SetWeight(ancestor.weight);
  const G4TouchableHandle touchable{new G4TouchableHistory};
  G4TransportationManager::GetTransportationManager()
      ->GetNavigatorForTracking()
      ->LocateGlobalPointAndUpdateTouchable(at.GetPosition(), at.GetMomentumDirection(), touchable(), false);
  cell_ = -1;
  if (touchable->GetVolume() != nullptr) {
    const G4Track& parent = trackOf(track.pdgId, ancestor);
    tracks.push_back(adopt(newTrack(parent, at), parent, handoverProcess(track.pdgId)));
    tracks.back()->SetTouchableHandle(touchable);
  }
}

}  // namespace bt::geant4
