#pragma once

#include <mutex>

#include "Bridge/Geant4/OffloadPhysics.h"
#include "Bridge/Geant4/detail/LiveGeometry.h"
#include "Bridge/Offload/Engine.h"

namespace bt::geant4 {

/// What is built from Geant4's objects, once for each run.
struct Run {
  explicit Run(const offload::OffloadConfig& config);

  LiveGeometry live;
  transport::HandoverTransport transport;
  offload::Engine engine;
};

/// What all of Geant4's threads have in common.
class Shared {
public:
  explicit Shared(offload::OffloadConfig settings) : config{std::move(settings)} {}

  /// The first thread to ask builds it, from its own fields, detectors and processes. Throws InputError.
  std::shared_ptr<Run> run();
  /// The master calls it before the threads start a run, since anything may have changed.
  void forgetRun();
  OffloadTotals totals() const;
  /// A few lines for the end of a run; empty if nothing was offloaded.
  std::string summary() const;

  const offload::OffloadConfig config;
  OffloadPhysics::InformationCopier copyInformation;

private:
  mutable std::mutex mutex_;
  std::shared_ptr<Run> run_;
};

}  // namespace bt::geant4
