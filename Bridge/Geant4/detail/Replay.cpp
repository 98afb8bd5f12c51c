#include "Bridge/Geant4/detail/Replay.h"

#include <G4EventManager.hh>
#include <G4HadronicProcess.hh>
#include <G4TouchableHistory.hh>
#include <G4TransportationManager.hh>
#include <G4UserSteppingAction.hh>
#include <G4VSensitiveDetector.hh>

#include "Bridge/Geant4/detail/Conversions.h"
#include "Bridge/Geant4/detail/Processes.h"
#include "Core/Geometry/Navigator.h"

namespace bt::geant4 {
namespace {

using transport::ReportedStep;
using transport::TrackPoint;

constexpr std::size_t mostSitesKept = 20'000;

G4VUserTrackInformation* informationOf(const G4Track& track, const Shared& shared) {
  return shared.copyInformation && track.GetUserInformation() != nullptr ? shared.copyInformation(track)
                                                                         : nullptr;
}

void setPoint(G4StepPoint& point, const TrackPoint& from, const G4Track& track, double birthTime) {
  const G4ParticleDefinition& particle = *track.GetParticleDefinition();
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
      origin{track.GetOriginTouchableHandle()},
      primary{track.GetDynamicParticle()->GetPrimaryParticle()},
      creator{track.GetCreatorProcess()},
      creatorModel{track.GetCreatorModelID()},
      information{informationOf(track, shared)} {}

Replay::Replay(const LiveGeometry& live, const Shared& shared) : live_{live}, shared_{shared} {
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
  selected_ = -1;
  for (const auto& [pdgId, track] : tracks_) {
    track->SetUserInformation(nullptr);  // the ancestors own it
  }
}

Replay::Site::Site(const LiveGeometry::Place& at) : place{at} {
  const G4LogicalVolume& volume = *at.touchable->GetVolume()->GetLogicalVolume();
  material = volume.GetMaterial();
  couple = volume.GetMaterialCutsCouple();
  detector = volume.GetSensitiveDetector();
}

Replay::Site Replay::siteOf(std::int64_t cell, bool isEntered) {
  const auto known = sites_.find(cell);
  if (known != sites_.end() && (known->second.place.lasts || !isEntered || cell == selected_)) {
    return known->second;
  }
  if (sites_.size() == mostSitesKept) {
    sites_.clear();
  }
  selected_ = cell;
  return sites_.insert_or_assign(cell, Site{live_.placeOf(cell)}).first->second;
}

std::optional<Replay::Site> Replay::locate(const G4ThreeVector& point, const G4ThreeVector& direction) {
  const G4TouchableHandle touchable{new G4TouchableHistory};
  G4TransportationManager::GetTransportationManager()
      ->GetNavigatorForTracking()
      ->LocateGlobalPointAndUpdateTouchable(point, direction, touchable(), false);
  selected_ = -1;
  return touchable->GetVolume() != nullptr ? std::optional{Site{{touchable, false}}} : std::nullopt;
}

std::optional<Replay::Site> Replay::siteBeyond(const ReportedStep& step) {
  const geo::GeometryView view = live_.geometry().host();
  const G4ThreeVector end = vectorOf(step.after.position);
  const G4ThreeVector chord = (end - vectorOf(step.before.position)).unit();
  // The chord leads across, unless a field has bent the step or it grazes the face. Then one of the axes
  // does.
  for (const G4ThreeVector& heading :
       {chord, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}) {
    const G4ThreeVector point = end + 2 * geo::boundaryPush * heading;
    geo::Location location = geo::locationOf(view, step.cell);
    geo::relocate(view, location, vectorOf(point));
    if (!location.inWorld() || !view.volumes[location.volume].transported()) {
      return locate(point, heading);
    }
    if (location.cell != step.cell) {
      return siteOf(location.cell, false);
    }
  }
  return std::nullopt;
}

void Replay::setSite(G4StepPoint& point, const Site& site) {
  point.SetTouchableHandle(site.place.touchable);
  point.SetMaterial(site.material);
  point.SetMaterialCutsCouple(site.couple);
  point.SetSensitiveDetector(site.detector);
}

const G4VProcess* Replay::processOf(int pdgId, ReportedStep::End end) {
  const G4VProcess*& process = processes_[{pdgId, end}];
  return process = process != nullptr ? process : geant4::processOf(pdgId, end);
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
  track.SetOriginTouchableHandle(ancestor.origin);
  const_cast<G4DynamicParticle*>(track.GetDynamicParticle())->SetPrimaryParticle(ancestor.primary);
  track.SetCreatorProcess(ancestor.creator);
  track.SetCreatorModelID(ancestor.creatorModel);
  track.SetUserInformation(ancestor.information.get());
  return track;
}

void Replay::prepare(const ReportedStep& step, const Ancestor& ancestor) {
  G4Track& track = trackOf(step.pdgId, ancestor);
  const bool endsOnBoundary = step.end == ReportedStep::End::boundary;
  const std::optional<Site> beyond = endsOnBoundary ? siteBeyond(step) : std::nullopt;
  const Site site = siteOf(step.cell, true);
  G4StepPoint& before = *step_.GetPreStepPoint();
  G4StepPoint& after = *step_.GetPostStepPoint();
  setPoint(before, step.before, track, ancestor.birthTime);
  setPoint(after, step.after, track, ancestor.birthTime);
  setSite(before, site);
  setSite(after, beyond ? *beyond : site);
  track.SetTouchableHandle(before.GetTouchableHandle());
  track.SetNextTouchableHandle(after.GetTouchableHandle());
  before.SetStepStatus(step.startsOnBoundary ? fGeomBoundary : fPostStepDoItProc);
  after.SetStepStatus(endsOnBoundary ? fGeomBoundary : fPostStepDoItProc);
  after.SetProcessDefinedStep(processOf(step.pdgId, step.end));
  before.SetProcessDefinedStep(processOf(
      step.pdgId, step.startsOnBoundary ? ReportedStep::End::boundary : ReportedStep::End::scattering));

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
  if (!shared_.config.steppingAction) {
    return;
  }
  const G4Region& region = *step_.GetPreStepPoint()->GetPhysicalVolume()->GetLogicalVolume()->GetRegion();
  for (G4UserSteppingAction* action :
       {G4EventManager::GetEventManager()->GetUserSteppingAction(), region.GetRegionalSteppingAction()}) {
    if (action != nullptr) {
      action->UserSteppingAction(&step_);
    }
  }
}

void Replay::deliver(const ReportedStep& step, const Ancestor& ancestor, bool isLast) {
  prepare(step, ancestor);
  // A shower's particles share one ID. A detector that joins steps into hits must still see where each ends.
  if (isLast && step.end != ReportedStep::End::boundary) {
    step_.GetTrack()->SetTrackStatus(fStopAndKill);
  }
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
    tracks.back()->SetTouchableHandle(projectile.GetTouchableHandle());
  }
  change.Clear();
  process.EndTracking();
  if (step_.GetTotalEnergyDeposit() > 0) {
    step_.GetTrack()->SetTrackStatus(fStopAndKill);  // what survives is a new track
    show();
  }
}

void Replay::giveBack(const transport::ReturnedTrack& track, const Ancestor& ancestor,
                      G4TrackVector& tracks) {
  if (track.reacts) {
    react(track, ancestor, tracks);
    return;
  }
  G4StepPoint at;
  at.SetPosition(vectorOf(track.point.position));
  at.SetMomentumDirection(vectorOf(track.point.direction).unit());
  at.SetKineticEnergy(track.point.energy * CLHEP::GeV);
  at.SetGlobalTime(track.point.time);
  at.SetWeight(ancestor.weight);
  if (const std::optional<Site> site = locate(at.GetPosition(), at.GetMomentumDirection())) {
    const G4Track& parent = trackOf(track.pdgId, ancestor);
    tracks.push_back(adopt(newTrack(parent, at), parent, handoverProcess(track.pdgId)));
    tracks.back()->SetTouchableHandle(site->place.touchable);
  }
}

}  // namespace bt::geant4
