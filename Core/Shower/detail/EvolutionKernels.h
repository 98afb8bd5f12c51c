#pragma once

// One wave of the shower: find emissions in float, work out their momenta in double, and put them in.

#include "Core/Compute/Items.h"
#include "Core/Shower/detail/Recoil.h"
#include "Core/Shower/detail/Trial.h"

namespace bt::detail {

/// Runs trials until one stands, the cutoff is reached or `mostTrials` are spent. An event goes on in the
/// next wave from where it stopped, so the result does not depend on that limit.
struct FindEmissions {
  static constexpr KernelInfo info{"shower", "FindEmissions", Lanes::floats, 1024};
  RandomKey<> key;
  ShowerRules rules;
  ShowerStore store;
  int mostTrials;
  Span<const int> active;
  Span<Branching<float>> branchings;
  Span<int> emits, goesOn;  ///< flags, by event

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const Ints<N> event = items.load(active);
    const TrialSource<N> source{rules, store, event};
    Quad<Real> state = source.state;
    Quad<Real> branching{0.0F, 0.0F, 0.0F, 0.0F};
    MaskOf<Real> pending{true};
    MaskOf<Real> found{false};
    // A trial is one long chain of latencies. So SIMD lanes take several through each step before the next,
    // although those after one that stands are wasted.
    constexpr int together = N == 1 ? 1 : 4;
    for (int spent = 0; spent < mostTrials && any(pending); spent += together) {
      const Words<N> before = bitCast<std::uint32_t>(state.b);
      Quad<Real> uniforms[together];
      Real levels[together];
      Trial<Real> trials[together];
      for (int i = 0; i < together; ++i) {
        uniforms[i] = source.lineage.template uniforms<float>(key, before + static_cast<std::uint32_t>(i));
      }
      for (int i = 0; i < together; ++i) {
        levels[i] = (i == 0 ? state.a : levels[i - 1]) + source.step(uniforms[i].a);
      }
      for (int i = 0; i < together; ++i) {
        trials[i] = source.at(levels[i], uniforms[i].b, uniforms[i].c);
      }
      for (int i = 0; i < together; ++i) {
        const Proposal<Real> proposal = propose(rules, trials[i]);
        state.a = select(pending, levels[i], state.a);
        state.b = select(pending, bitCast<float>(before + static_cast<std::uint32_t>(i + 1)), state.b);
        pending = pending && levels[i] > 0.0F;
        const auto accepted = pending && uniforms[i].d < proposal.chance;
        // Given that it is below the chance, the last number is uniform again.
        branching = {select(accepted, proposal.y, branching.a), select(accepted, proposal.share, branching.b),
                     select(accepted, uniforms[i].d / min(proposal.chance, 1.0F), branching.c),
                     select(accepted, trials[i].code, branching.d)};
        found = found || accepted;
        pending = pending && !accepted;
      }
    }
    scatterQuad(store.events, event, 0, state);
    scatterQuad(branchings, event, 0, branching);
    items.scatter(emits, event, oneIf<Ints<N>>(found));
    items.scatter(goesOn, event, oneIf<Ints<N>>(state.a > 0.0F));
  }
};

/// The momenta after each emission of a wave: twelve columns, for the emitter, the emitted and the spectator.
struct NewMomenta {
  static constexpr int columns = 12;
  int stride;
  Span<double> values;
  Span<int> valid;

  template <int N>
  BT_KERNEL void store(Items<N> items, int parton, const FourVector<Doubles<N>>& momentum) const {
    items.store(values, momentum.e, 4 * parton * stride);
    items.store(values, momentum.p.x, (4 * parton + 1) * stride);
    items.store(values, momentum.p.y, (4 * parton + 2) * stride);
    items.store(values, momentum.p.z, (4 * parton + 3) * stride);
  }

  BT_KERNEL FourVector<double> get(int item, int parton) const {
    const int first = 4 * parton * stride + item;
    return {values[first], {values[first + stride], values[first + 2 * stride], values[first + 3 * stride]}};
  }
};

struct PairMasses {
  double charm, bottom;

  template <class Real>
  BT_KERNEL Real of(Real flavour) const {
    return select(flavour == 5.0, Real{bottom}, select(flavour == 4.0, Real{charm}, 0.0));
  }
};

struct FindMomenta {
  static constexpr KernelInfo info{"shower", "FindMomenta", Lanes::doubles, 1024};
  ShowerStore store;
  PairMasses masses;
  Span<const int> emitting;
  Span<const Branching<float>> branchings;
  NewMomenta momenta;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const Ints<N> event = items.load(emitting);
    const auto chosen = [&](int member) {
      return convert<double>(gatherMember<float>(branchings, event, member));
    };
    const Ints<N> code = convert<int>(chosen(3));
    static_assert(codesPerEnd == 1 << 3);
    const Ints<N> end = ((code >> 4) * store.stride + event) * 2 + ((code >> 3) & 1);
    const auto partonAt = [&](Ints<N> place) {
      static_assert(offsetof(ShowerParton, mass) == 4 * sizeof(double));
      const Ints<N> parton = gather(store.ends, place);
      const auto member = [&](int number) { return gatherMember<double>(store.partons, parton, number); };
      return MassiveMomentum<Real>{{member(0), {member(1), member(2), member(3)}}, member(4)};
    };
    const Real pairMass = masses.of(convert<double>(code & (codesPerEnd - 1)));
    const Recoiled<Real> after =
        recoil(partonAt(end), partonAt(end ^ 1), pairMass, chosen(0), chosen(1), chosen(2));
    momenta.store(items, 0, after.emitter);
    momenta.store(items, 1, after.emitted);
    momenta.store(items, 2, after.spectator);
    items.store(momenta.valid, convert<int>(oneIf<Real>(after.valid)));
  }
};

/// The new parton takes the emitter's place in the dipole. If it is a gluon, a new dipole joins the two.
struct InsertPartons {
  static constexpr KernelInfo info{"shower", "InsertPartons", Lanes::one, 1024};
  ShowerStore store;
  PairMasses masses;
  Span<const int> emitting;
  Span<const Branching<float>> branchings;
  NewMomenta momenta;
  Span<int> goesOn;

  BT_KERNEL void operator()(int item) const {
    if (momenta.valid[item] == 0) {
      return;
    }
    const int event = emitting[item];
    ShowerEvent& state = store.events[event];
    ShowerLedger& ledger = store.ledgers[event];
    const int code = static_cast<int>(branchings[event].code);
    const int flavour = code & (codesPerEnd - 1);
    const int side = (code >> 3) & 1;
    const int dipole = (code >> 4) * store.stride + event;
    const int emitterPlace = store.ends[2 * dipole + side];
    const int spectatorPlace = store.ends[2 * dipole + 1 - side];
    const int emittedPlace = ledger.partons++ * store.stride + event;
    ShowerParton& emitter = store.partons[emitterPlace];
    ShowerParton& emitted = store.partons[emittedPlace];
    ShowerParton& spectator = store.partons[spectatorPlace];

    emitter.momentum = momenta.get(item, 0);
    emitted = {momenta.get(item, 1), 0, pdg::gluon, 0, {0, 0}, {-1, -1}};
    spectator.momentum = momenta.get(item, 2);
    emitted.tag[side] = emitter.tag[side];
    store.join(dipole, side, emittedPlace, spectatorPlace);
    if (flavour == 0) {
      const int added = state.dipoles++ * store.stride + event;
      emitter.tag[side] = emitted.tag[1 - side] = ++ledger.lastTag;
      store.join(added, side, emitterPlace, emittedPlace);
      store.refresh(added);
    } else {
      emitted.pdgId = side == 0 ? flavour : -flavour;
      emitter.pdgId = -emitted.pdgId;
      emitted.charge = static_cast<float>(pdg::threeCharge(emitted.pdgId)) / 3;
      emitter.charge = -emitted.charge;
      emitter.mass = emitted.mass = masses.of(static_cast<double>(flavour));
      emitter.tag[side] = 0;
      emitter.dipole[side] = -1;
    }
    store.refresh(dipole);
    // Where a parton has no other dipole, doing this one again is cheaper than a branch.
    store.refresh(emitter.dipole[1 - side] < 0 ? dipole : emitter.dipole[1 - side]);
    store.refresh(spectator.dipole[side] < 0 ? dipole : spectator.dipole[side]);
    store.findLargestInvariant(event);
    if (--state.emissionsLeft == 0) {
      goesOn[event] = 0;
    }
  }
};

}  // namespace bt::detail
