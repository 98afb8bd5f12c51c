#pragma once

// The host's side of a batch that showers.

#include "Core/Base/Error.h"
#include "Core/Compute/ColumnSlab.h"
#include "Core/Compute/Primitives.h"
#include "Core/Shower/detail/EvolutionKernels.h"
#include "Core/Shower/detail/RecordKernels.h"
#include "Core/Shower/detail/VariationKernels.h"

namespace bt::detail {

/// Owns the memory behind a ShowerStore.
class GrowingStore {
public:
  /// The odd stride spreads an event's slots over the cache's sets.
  GrowingStore(Queue& queue, int events)
      : stride_{events | 1},
        events_{queue.allocate<ShowerEvent>(events)},
        ledgers_{queue.allocate<ShowerLedger>(events)} {}

  ShowerStore view() { return {stride_, events_, ledgers_, partons_, dipoles_, ends_}; }

  /// Makes room for that many partons in every event.
  void reserve(Queue& queue, int slots) {
    if (slots <= slots_ && slots_ > 0) {
      return;
    }
    const ShowerStore old = view();
    slots_ = slots + std::max(slots / 2, 32);
    const std::int64_t size = std::int64_t{slots_} * stride_;
    // Gathers count a store's words in int.
    if (size > std::numeric_limits<int>::max() / static_cast<int>(sizeof(ShowerParton) / sizeof(int))) {
      throw Error("the shower has too many partons for one batch; lower the batch size");
    }
    const auto partons = std::exchange(partons_, queue.allocate<ShowerParton>(size));
    const auto dipoles = std::exchange(dipoles_, queue.allocate<ShowerDipole>(size));
    const auto ends = std::exchange(ends_, queue.allocate<int>(2 * size));
    if (partons.size() > 0) {
      queue.launch(events_.size(), CopyStore{old, view()});
    }
  }

private:
  int stride_;
  int slots_ = 0;
  Buffer<ShowerEvent> events_;
  Buffer<ShowerLedger> ledgers_;
  Buffer<ShowerParton> partons_;
  Buffer<ShowerDipole> dipoles_;
  Buffer<int> ends_;
};

/// The buffers that the waves of some events or systems use.
struct WaveBuffers {
  ColumnSlab slab;
  Span<int> active, emitting, emits;
  Span<Branching<float>> branchings;
  Span<float> scales2;  ///< of the coupling, for each emission
  Moves moves;

  WaveBuffers(Queue& queue, int items)
      : slab{queue, items, 60},
        active{slab.take<int>()},
        emitting{slab.take<int>()},
        emits{slab.take<int>()},
        branchings{slab.take<Branching<float>>()},
        scales2{slab.take<float>()},
        moves{slab.take<int>(), slab.take<int>(),   slab.take<int>(),  slab.take<int>(),
              slab.take<int>(), slab.take<float>(), slab.take<float>()} {}

  /// Makes the emissions that `emits` marks, which lie between final partons.
  void emitFinal(Queue& queue, const ShowerStore& store, const PairMasses& masses, Span<int> goesOn) const {
    const int count = compact(queue, emits, emitting);
    queue.launch(count, MovePartons{store, masses, emitting, branchings, moves});
    queue.launch(count, InsertPartons{store, masses, emitting, moves, goesOn});
  }
};

/// A batch and the rules for it, on the queue's device.
struct ShowerInput {
  const ShowerConfig& config;
  ShowerRules rules;
  RandomKey<> key;
  Span<const float> shifts;  ///< see VariationState
  Span<const int> offsets;
  ParticlesIn particles;
  Span<const double> scales;  ///< may be empty
  Span<const std::uint64_t> numbers;
  Span<const int> systems;  ///< see SurveyEvents
  int mostPartons = 0;

  int events() const { return numbers.size(); }
  PairMasses pairMasses() const { return {config.charmMass, config.bottomMass}; }
};

/// Owns the memory behind a VariationState.
struct VariationBuffers {
  Buffer<float> levels, factors;
  VariationState state;

  void start(Queue& queue, const ShowerInput& input, Span<const ShowerEvent> events) {
    if (input.shifts.empty()) {
      return;
    }
    levels = queue.allocate<float>(events.size());
    factors = queue.allocate<float>(std::int64_t{events.size()} * input.shifts.size());
    state = {input.shifts, levels, factors, static_cast<float>(square(input.config.variationCutoff))};
    queue.launch(events.size(), StartVariations{events, state});
  }
};

}  // namespace bt::detail
