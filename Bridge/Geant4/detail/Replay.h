#pragma once

#include <G4Step.hh>
#include <G4TrackVector.hh>
#include <G4VUserTrackInformation.hh>
#include <map>
#include <optional>
#include <unordered_map>

#include "Bridge/Geant4/detail/Shared.h"

namespace bt::geant4 {

/// What is kept of a track that Geant4 has handed over and deleted.
struct Ancestor {
  Ancestor(const G4Track& track, const Shared& shared, int timesReturned);

  int trackId, parentId;
  int crossings;  ///< how often its line has come back before
  double weight, birthTime, vertexEnergy;
  G4ThreeVector vertex, vertexDirection;
  const G4LogicalVolume* vertexVolume;
  G4TouchableHandle origin;
  G4PrimaryParticle* primary;
  const G4VProcess* creator;
  int creatorModel;
  std::unique_ptr<G4VUserTrackInformation> information;
};

/// Turns the transport's records into Geant4's steps and tracks. It holds objects from this thread's pools,
/// and must end before the run does.
class Replay {
public:
  Replay(const LiveGeometry& live, const Shared& shared);
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;
  ~Replay();

  /// Shows the step to its sensitive detector, and to the stepping actions if that is wanted. `isLast` says
  /// that no other step of its particle follows.
  void deliver(const transport::ReportedStep& step, const Ancestor& ancestor, bool isLast);
  /// Adds the track, or the products of its nuclear reaction, to `tracks`.
  void giveBack(const transport::ReturnedTrack& track, const Ancestor& ancestor, G4TrackVector& tracks);
  /// Call it after Geant4 has navigated, and before the ancestors go.
  void reset();

private:
  /// A touchable, and what a parameterised volume holds only while that copy is selected.
  struct Site {
    explicit Site(const LiveGeometry::Place& at);

    LiveGeometry::Place place;
    G4Material* material;
    const G4MaterialCutsCouple* couple;
    G4VSensitiveDetector* detector;
  };

  /// With `isEntered`, Geant4's replicas and parameterisations are set for it as well.
  Site siteOf(std::int64_t cell, bool isEntered);
  /// Where a step that ends on a boundary leads; nothing outside the world.
  std::optional<Site> siteBeyond(const transport::ReportedStep& step);
  /// By Geant4's navigator, since we know only the outsides of the volumes that are not offloaded.
  std::optional<Site> locate(const G4ThreeVector& point, const G4ThreeVector& direction);
  static void setSite(G4StepPoint& point, const Site& site);
  const G4VProcess* processOf(int pdgId, transport::ReportedStep::End end);
  G4Track& trackOf(int pdgId, const Ancestor& ancestor);
  void prepare(const transport::ReportedStep& step, const Ancestor& ancestor);
  void show();
  void react(const transport::ReturnedTrack& track, const Ancestor& ancestor, G4TrackVector& tracks);
  G4Track* adopt(G4Track* track, const G4Track& parent, const G4VProcess* creator) const;

  const LiveGeometry& live_;
  const Shared& shared_;
  G4Step step_;
  std::map<int, std::unique_ptr<G4Track>> tracks_;  ///< one for each kind of particle
  std::map<std::pair<int, transport::ReportedStep::End>, const G4VProcess*> processes_;
  std::unordered_map<std::int64_t, Site> sites_;
  std::int64_t selected_ = -1;  ///< the cell for which Geant4's replicas and parameterisations are set
};

}  // namespace bt::geant4
