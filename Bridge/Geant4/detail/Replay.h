#pragma once

#include <G4Step.hh>
#include <G4TrackVector.hh>
#include <G4VUserTrackInformation.hh>
#include <map>
#include <unordered_map>

#include "Bridge/Geant4/detail/Shared.h"

class G4UserSteppingAction;

namespace bt::geant4 {

/// What is kept of a track that Geant4 has handed over and deleted.
struct Ancestor {
  Ancestor(const G4Track& track, const Shared& shared, int timesReturned);

  int trackId, parentId;
  int crossings;  ///< how often its line has come back before
  double weight, birthTime, vertexEnergy;
  G4ThreeVector vertex, vertexDirection;
  const G4LogicalVolume* vertexVolume;
  const G4VProcess* creator;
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

  /// Shows the step to its sensitive detector, and to the stepping action if that is wanted.
  void deliver(const transport::ReportedStep& step, const Ancestor& ancestor);
  /// Adds the track, or the products of its nuclear reaction, to `tracks`.
  void giveBack(const transport::ReturnedTrack& track, const Ancestor& ancestor, G4TrackVector& tracks);
  /// Call it after Geant4 has navigated, and before the ancestors go.
  void reset();

private:
  const G4TouchableHandle& touchableOf(std::int64_t cell);
  const G4VProcess* processOf(const transport::ReportedStep& step);
  G4Track& trackOf(int pdgId, const Ancestor& ancestor);
  void prepare(const transport::ReportedStep& step, const Ancestor& ancestor);
  void show();
  void react(const transport::ReturnedTrack& track, const Ancestor& ancestor, G4TrackVector& tracks);
  G4Track* adopt(G4Track* track, const G4Track& parent, const G4VProcess* creator) const;

  const LiveGeometry& live_;
  const Shared& shared_;
  G4UserSteppingAction* steppingAction_;
  G4Step step_;
  std::map<int, std::unique_ptr<G4Track>> tracks_;  ///< one for each kind of particle
  std::map<std::pair<int, transport::ReportedStep::End>, const G4VProcess*> processes_;
  std::unordered_map<std::int64_t, G4TouchableHandle> lastingTouchables_;
  std::int64_t cell_ = -1;
  G4TouchableHandle touchable_;
};

}  // namespace bt::geant4
