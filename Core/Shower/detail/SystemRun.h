#pragma once

#include "Core/Shower/detail/BackwardTables.h"
#include "Core/Shower/detail/SystemRecordKernels.h"
#include "Core/Shower/detail/Workspace.h"

namespace bt::detail {

/// The events of a batch that have systems, on their way through the shower.
class SystemRun {
public:
  /// Throws InputError for an event that is broken.
  SystemRun(Queue& queue, const ShowerInput& input);

  /// The densities may be empty if no event has a coloured incoming parton.
  void evolve(const BackwardView& densities);

  /// Adds to these figures of each event; the factors are those of the variations.
  void addTo(Span<int> rows, Span<int> emissions, Span<float> factors);

  void write(Span<const int> offsets, const ParticlesOut& particles);

private:
  SystemEvents view();

  Queue& queue_;
  const ShowerInput& input_;
  Buffer<int> firstSystems_;
  int systems_;
  GrowingStore store_;
  Buffer<RowLink> links_;
  Buffer<SystemLedger> ledgers_;
  Buffer<BeamLeg> legs_;
  Buffer<std::uint32_t> streams_;
  Buffer<int> goesOn_;
  VariationBuffers varied_;
};

}  // namespace bt::detail
