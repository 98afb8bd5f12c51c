#pragma once

#include <G4VPhysicsConstructor.hh>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

class G4Track;
class G4VUserTrackInformation;

namespace bt {

namespace geant4 {
class Shared;
}

/// Of one run. Energies are in Geant4's units, and count a positron with twice its mass added:
/// handed = deposited + returned + leftWorld.
struct OffloadTotals {
  double handed = 0, deposited = 0, returned = 0, leftWorld = 0;
  double abandoned = 0;  ///< the part of `deposited` that loopers and stuck tracks left, without a step
  std::int64_t handedTracks = 0, steps = 0, returnedTracks = 0, nuclearReactions = 0;
  std::int64_t loopers = 0, stuck = 0;
  std::int64_t batches = 0, sharedBatches = 0, hitFlushes = 0;
};

/// Hands the electrons, positrons and photons of some regions to bunchtrain's transport:
///
///     physicsList->RegisterPhysics(new bt::OffloadPhysics{R"({"regions": ["Ecal"]})"});
class OffloadPhysics final : public G4VPhysicsConstructor {
public:
  /// Returns a new object, or null.
  using InformationCopier = std::function<G4VUserTrackInformation*(const G4Track&)>;

  /// Takes a JSON file's name, or JSON text. Throws a std::runtime_error that names the place of a fault.
  explicit OffloadPhysics(const std::string& configuration);

  /// Geant4 deletes a track's user information when the track is offloaded. With this, returned steps and
  /// tracks carry a copy. Set it before the first run; it is called on the event's thread.
  void keepTrackInformation(InformationCopier copy);

  /// Of the present or last run.
  OffloadTotals totals() const;

  void ConstructParticle() override;
  void ConstructProcess() override;

private:
  std::shared_ptr<geant4::Shared> shared_;
};

}  // namespace bt
