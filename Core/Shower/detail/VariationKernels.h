#pragma once

// Weights for other renormalisation scales, by the weighted veto algorithm.
//
// With r the ratio of the varied coupling to the central one, an emission has the factor r, and a vetoed
// trial of chance c the factor 1 - c (r - 1) / (1 - c). That has a wide spread where c nears 1, as it does
// with our tight overestimate. So the vetoed trials are drawn anew, from a stream of their own and `density`
// times as often as the overestimate says; their factor is then 1 - c (r - 1) / density. The central events
// never notice.

#include "Core/Compute/Items.h"
#include "Core/Shower/detail/Trial.h"

namespace bt::detail {

struct VariationState {
  Span<const float> shifts;  ///< of log(scale^2), for each variation
  Span<float> levels;        ///< by event: down to where the factors are known
  Span<float> factors;       ///< by event, then by variation
  float lowestScale2 = 0;    ///< the coupling varies only above it

  static constexpr std::uint32_t mostTrials = 1U << 20;

  /// Multiplies by 1 + strength (r - 1).
  template <int N>
  BT_KERNEL void reweight(Items<N> items, const CouplingView& coupling, Ints<N> event, MaskOf<Floats<N>> mask,
                          Floats<N> scale2, Floats<N> strength) const {
    using Real = Floats<N>;
    mask = mask && scale2 > lowestScale2;
    const Real logScale2 = log(scale2);
    const Real central = coupling.couplingAt(logScale2);
    for (int i = 0; i < shifts.size(); ++i) {
      const Real excess = coupling.couplingAt(logScale2 + shifts[i]) / central - 1.0F;
      const Ints<N> place = event * shifts.size() + i;
      const Real factor = select(mask, fma(strength, excess, Real{1}), 1.0F);
      items.scatter(factors, place, gather(factors, place) * factor);
    }
  }

  template <int N>
  BT_KERNEL void veto(Items<N> items, const CouplingView& coupling, Ints<N> event, MaskOf<Floats<N>> mask,
                      const Proposal<Floats<N>>& proposal, float density) const {
    reweight(items, coupling, event, mask && proposal.chance > 0.0F, proposal.scale2,
             min(proposal.chance, 1.0F) * (-1 / density));
  }
};

struct StartVariations {
  static constexpr KernelInfo info{"shower", "StartVariations", Lanes::one};
  Span<const ShowerEvent> events;
  VariationState varied;

  BT_KERNEL void operator()(int event) const {
    varied.levels[event] = events[event].level;
    for (int i = 0; i < varied.shifts.size(); ++i) {
      varied.factors[event * varied.shifts.size() + i] = 1;
    }
  }
};

/// Follows FindEmissions, for the events that have emitted or ended: over all levels since the last emission.
struct VaryScales {
  static constexpr KernelInfo info{"shower", "VaryScales", Lanes::floats, 1024};
  static constexpr float density = 3;
  RandomKey<> key;
  ShowerRules rules;
  ShowerStore store;
  Span<const int> active, emits;
  Span<const float> scales2;
  VariationState varied;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const Ints<N> event = items.load(active);
    const FinalTrialSource<N> source{rules, store, event};
    const Real reached = source.ends.state.a;
    const Words<N> trials = bitCast<std::uint32_t>(source.ends.state.b);
    const auto emitted = gather(emits, event) != 0;
    MaskOf<Real> pending = emitted || !(reached > 0.0F);
    Real level = gather(varied.levels, event);
    items.scatter(varied.levels, event, select(pending, reached, level));
    varied.reweight(items, rules.coupling, event, emitted, gather(scales2, event), 1.0F);

    // The count of central draws, never 0 here, names this stretch's stream.
    const Lineage<N> own{source.ends.lineage.eventLow, source.ends.lineage.eventHigh, trials};
    for (std::uint32_t draw = 0; draw < VariationState::mostTrials && any(pending); ++draw) {
      const RandomBlock<N> bits = own.block(key, draw);
      BT_UNROLL
      for (int half = 0; half < 4; half += 2) {
        FinalTrial<Real> trial = source.below(level, bits.word[half], bits.word[half + 1], density);
        level = trial.level;
        pending = pending && level > max(reached, 0.0F);
        trial.proposal.chance = trial.proposal.chance / trial.part;
        varied.veto(items, rules.coupling, event, pending, trial.proposal, density);
      }
    }
  }
};

/// The incoming EventInfo, with the new weights after its own.
struct WriteVariedInfo {
  static constexpr KernelInfo info{"shower", "WriteVariedInfo", Lanes::one};
  static constexpr int columns = 4;

  Span<const double> from[columns];  ///< the weight first; all empty if there is no incoming EventInfo
  Span<const int> oldOffsets;
  Span<const double> oldWeights;
  int oldCount, newCount;
  Span<const float> factors;
  Span<double> to[columns];
  Span<double> weights;

  BT_KERNEL void operator()(int event) const {
    for (int i = 0; i < columns; ++i) {
      to[i][event] = from[i].empty() ? oneIf<double>(i == 0) : from[i][event];
    }
    int place = event * (oldCount + newCount);
    for (int i = 0; i < oldCount; ++i) {
      const int old = oldOffsets[event] + i;
      weights[place++] = old < oldOffsets[event + 1] ? oldWeights[old] : to[0][event];
    }
    for (int i = 0; i < newCount; ++i) {
      weights[place++] = to[0][event] * factors[event * newCount + i];
    }
  }
};

}  // namespace bt::detail
