#pragma once

// What a user's application would do with steps and tracks, and the checks that it could make of them.

#include <G4VUserActionInitialization.hh>
#include <G4VUserTrackInformation.hh>
#include <mutex>

#include "standalone/benchmarks/offload/Options.h"

class G4UserSteppingAction;
class G4VSensitiveDetector;

namespace bt::bench {

/// Set on primaries, and passed on to their descendants.
struct Pedigree final : G4VUserTrackInformation {
  explicit Pedigree(int primary) : primaryId{primary} {}
  int primaryId;
};

G4VSensitiveDetector* newSensitiveDetector(const Options& options);
G4UserSteppingAction* newRegionalAction();

class Actions final : public G4VUserActionInitialization {
public:
  explicit Actions(const Options& options) : options_{options} {}

  void Build() const override;
  /// One object for each event since the last call, in the order of their numbers.
  Json takeEvents();

private:
  const Options& options_;
  mutable std::mutex mutex_;
  mutable std::map<int, Json> events_;
};

}  // namespace bt::bench
