#include "Bridge/Geant4/detail/OffloadModel.h"

#include <G4Event.hh>
#include <G4EventManager.hh>
#include <G4FastSimulationManager.hh>
#include <G4ProcessManager.hh>
#include <G4RegionStore.hh>
#include <G4StateManager.hh>
#include <G4Threading.hh>
#include <G4VDiscreteProcess.hh>
#include <G4VFastSimulationModel.hh>
#include <G4VStateDependent.hh>
#include <Randomize.hh>

#include "Bridge/Geant4/detail/Conversions.h"
#include "Bridge/Geant4/detail/Processes.h"
#include "Bridge/Geant4/detail/Replay.h"
#include "Core/Geometry/Navigator.h"

namespace bt::geant4 {
namespace {

constexpr int furtherWaitingStacks = fWaiting_10 - fWaiting_1 + 1;

/// Geant4 is not written for exceptions, and has its own way to stop.
template <class Work>
void guarded(const Work& work) {
  try {
    work();
  } catch (const std::exception& error) {
    G4Exception("bt::OffloadPhysics", "bunchtrain", FatalException, error.what());
  }
}

/// A track that enters a region lies on its surface, so it starts just beyond.
transport::HandedTrack handedFrom(const G4Track& track) {
  const geo::Vector heading = vectorOf(track.GetMomentumDirection());
  return {{addScaled(geo::boundaryPush, heading, vectorOf(track.GetPosition())),
           track.GetGlobalTime(),
           {static_cast<float>(heading.x), static_cast<float>(heading.y), static_cast<float>(heading.z)},
           static_cast<float>(track.GetKineticEnergy() / CLHEP::GeV)},
          0,
          track.GetParticleDefinition()->GetPDGEncoding()};
}

/// From Geant4's generator, which is seeded for each event: so a shower belongs to its event, not its thread.
std::uint64_t drawSeed() {
  const auto word = [] { return static_cast<std::uint64_t>(G4UniformRand() * 0x1p32); };
  const std::uint64_t high = word();
  return high << 32 | word();
}

/// One of a reaction's products goes on under its parent's name.
bool isSameParticle(const transport::ReportedStep& one, const transport::ReportedStep& other) {
  return one.pdgId == other.pdgId && one.lineage.ancestor == other.lineage.ancestor &&
         std::ranges::equal(one.lineage.name, other.lineage.name);
}

/// A region that always exists, and has no volume in the mass geometry.
G4Region& idleRegion() {
  return *G4RegionStore::GetInstance()->GetRegion("DefaultRegionForParallelWorld");
}

/// One thread's side of the offload. It is a model of Geant4's fast simulation only for the sake of Flush,
/// which is called whenever an event's stack is empty. Changes of Geant4's state tell it where runs and
/// events begin and end.
class OffloadModel final : public G4VFastSimulationModel, public G4VStateDependent {
public:
  explicit OffloadModel(std::shared_ptr<Shared> shared)
      : G4VFastSimulationModel{handoverName, &idleRegion()}, shared_{std::move(shared)} {}

  G4bool Notify(G4ApplicationState next) override {
    const G4ApplicationState last = std::exchange(state_, next);
    if (last == G4State_Idle && next == G4State_GeomClosed) {
      guarded([this] { beginRun(); });
    } else if (last == G4State_EventProc && next == G4State_GeomClosed) {
      event_.reset();
    } else if (last == G4State_GeomClosed && next == G4State_Idle) {
      endRun();
    }
    return true;
  }

  G4bool IsApplicable(const G4ParticleDefinition& /*particle*/) override { return false; }
  G4bool ModelTrigger(const G4FastTrack& /*track*/) override { return false; }
  void DoIt(const G4FastTrack& /*track*/, G4FastStep& /*step*/) override {}

  /// Where the two geometries disagree, or a track keeps crossing a region's face, Geant4 keeps it.
  bool wants(const G4Track& track) const {
    return run_ && run_->live.originals().isChosen(*track.GetVolume()->GetLogicalVolume()) &&
           crossingsOf(track) < shared_->config.maxCrossings && run_->transport.accepts(handedFrom(track));
  }

  void take(const G4Track& track) {
    if (!event_) {
      event_.emplace(run_->engine);
    }
    transport::HandedTrack handed = handedFrom(track);
    handed.seed = drawSeed();
    event_->ancestors.emplace_back(track, *shared_, crossingsOf(track));
    event_->offloaded.submit(handed);
  }

  void Flush() override {
    if (event_ && !event_->ancestors.empty() && !isAborted()) {
      guarded([this] { takeBack(); });
    }
  }

private:
  struct Event {
    explicit Event(offload::Engine& engine) : offloaded{engine} {}

    offload::OffloadedEvent offloaded;
    std::vector<Ancestor> ancestors;
    std::unordered_map<int, int> crossingsByParent;
  };

  static bool isAborted() { return G4EventManager::GetEventManager()->GetConstCurrentEvent()->IsAborted(); }

  void beginRun() {
    if (G4Threading::IsMasterThread()) {
      shared_->forgetRun();
      if (G4Threading::IsMultithreadedApplication()) {
        return;
      }
    }
    run_ = shared_->run();
    // Without Flush, as after /param/InActivateModel, the tracks would be taken and lost.
    idleRegion().GetFastSimulationManager()->ActivateFastSimulationModel(GetName());
  }

  void endRun() {
    event_.reset();
    replay_.reset();
    run_.reset();
    if (G4Threading::IsMasterThread() && shared_->config.summary) {
      G4cout << shared_->summary() << std::flush;
    }
  }

  int crossingsOf(const G4Track& track) const {
    const G4VProcess* creator = track.GetCreatorProcess();
    if (!event_ || creator == nullptr || creator->GetProcessType() != fParameterisation) {
      return 0;
    }
    const auto found = event_->crossingsByParent.find(track.GetParentID());
    return found != event_->crossingsByParent.end() ? found->second : 0;
  }

  void takeBack() {
    const std::vector<Ancestor> ancestors = std::exchange(event_->ancestors, {});
    const std::vector<offload::Share> shares = event_->offloaded.takeBack();
    if (!replay_) {
      replay_.emplace(run_->live, *shared_);
    }
    G4TrackVector tracks;
    // All steps come first, so that the order does not depend on where the shares are cut.
    for (const offload::Share& share : shares) {
      for (auto step = share.steps.begin(); step != share.steps.end() && !isAborted(); ++step) {
        const bool isLast = step + 1 == share.steps.end() || !isSameParticle(step[0], step[1]);
        replay_->deliver(*step, ancestors[step->lineage.ancestor], isLast);
      }
    }
    for (const offload::Share& share : shares) {
      for (auto track = share.returns.begin(); track != share.returns.end() && !isAborted(); ++track) {
        const Ancestor& ancestor = ancestors[track->lineage.ancestor];
        event_->crossingsByParent[ancestor.trackId] = ancestor.crossings + 1;
        replay_->giveBack(*track, ancestor, tracks);
      }
    }
    replay_->reset();
    stack(tracks);
  }

  static void stack(G4TrackVector& tracks) {
    G4EventManager& manager = *G4EventManager::GetEventManager();
    manager.StackTracks(&tracks);
    // After a flush, Geant4 goes on only if some track is urgent.
    G4StackManager& stacks = *manager.GetStackManager();
    for (int stage = 0; stage <= furtherWaitingStacks && stacks.GetNUrgentTrack() == 0; ++stage) {
      if (stacks.GetNWaitingTrack(stage) > 0) {
        stacks.TransferOneStackedTrack(
            stage == 0 ? fWaiting : static_cast<G4ClassificationOfNewTrack>(fWaiting_1 + stage - 1), fUrgent);
      }
    }
  }

  std::shared_ptr<Shared> shared_;
  G4ApplicationState state_ = G4StateManager::GetStateManager()->GetCurrentState();
  std::shared_ptr<Run> run_;
  std::optional<Replay> replay_;
  std::optional<Event> event_;
};

/// Geant4's own process for fast simulation would not do: it keeps the first world for ever, and fails in a
/// volume that is placed both inside its region and outside.
class HandoverProcess final : public G4VDiscreteProcess {
public:
  explicit HandoverProcess(OffloadModel& model)
      : G4VDiscreteProcess{handoverName, fParameterisation}, model_{model} {}

  G4double PostStepGetPhysicalInteractionLength(const G4Track& track, G4double /*lastStep*/,
                                                G4ForceCondition* condition) override {
    const bool isWanted = model_.wants(track);
    *condition = isWanted ? ExclusivelyForced : NotForced;
    return isWanted ? 0 : DBL_MAX;
  }

  G4VParticleChange* PostStepDoIt(const G4Track& track, const G4Step& /*step*/) override {
    model_.take(track);
    aParticleChange.Initialize(track);
    aParticleChange.ProposeEnergy(0);
    aParticleChange.ProposeTrueStepLength(0);
    aParticleChange.ProposeTrackStatus(fStopAndKill);
    aParticleChange.ProposeSteppingControl(AvoidHitInvocation);
    return &aParticleChange;
  }

private:
  G4double GetMeanFreePath(const G4Track& /*track*/, G4double /*lastStep*/,
                           G4ForceCondition* /*condition*/) override {
    return DBL_MAX;
  }

  OffloadModel& model_;
};

}  // namespace

void addOffloadToThread(std::shared_ptr<Shared> shared) {
  auto* model = new OffloadModel{std::move(shared)};  // the thread's G4StateManager owns it
  auto* process = new HandoverProcess{*model};
  for (const int pdgId : offloadedParticles) {
    // Processes are asked from the last on, so the user's own fast simulation has the first say.
    particleOf(pdgId)->GetProcessManager()->AddDiscreteProcess(process, ordLast - 1);
  }
}

}  // namespace bt::geant4
