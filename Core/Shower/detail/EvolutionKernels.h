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

  template <int N>
  BT_KERNEL void store(Items<N> items, const Recoiled<Doubles<N>>& after) const {
    store(items, 0, after.emitter);
    store(items, 1, after.emitted);
    store(items, 2, after.spectator);
    items.store(valid, convert<int>(oneIf<Doubles<N>>(after.valid)));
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

/// What the kinematics need of the emissions that a wave has found.
template <int N>
struct ChosenEmission {
  using Real = Doubles<N>;

  Real y, share, turns;
  Real flavour;
  Ints<N> dipole, side;
  MassiveMomentum<Real> emitter, spectator;

  BT_KERNEL ChosenEmission(const ShowerStore& store, Span<const Branching<float>> branchings, Ints<N> event) {
    const auto chosen = [&](int member) {
      return convert<double>(gatherMember<float>(branchings, event, member));
    };
    y = chosen(0);
    share = chosen(1);
    turns = chosen(2);
    const Ints<N> code = convert<int>(chosen(3));
    static_assert(codesPerEnd == 1 << 3);
    flavour = convert<double>(code & (codesPerEnd - 1));
    dipole = (code >> 4) * store.stride + event;
    side = (code >> 3) & 1;
    const auto partonAt = [&](Ints<N> place) {
      static_assert(offsetof(ShowerParton, mass) == 4 * sizeof(double));
      const Ints<N> parton = gather(store.ends, place);
      const auto member = [&](int number) { return gatherMember<double>(store.partons, parton, number); };
      return MassiveMomentum<Real>{{member(0), {member(1), member(2), member(3)}}, member(4)};
    };
    emitter = partonAt(dipole * 2 + side);
    spectator = partonAt((dipole * 2 + side) ^ 1);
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
    const ChosenEmission<N> chosen{store, branchings, items.load(emitting)};
    momenta.store(items, recoil(chosen.emitter, chosen.spectator, masses.of(chosen.flavour), chosen.y,
                                chosen.share, chosen.turns));
  }
};

/// One emission on its way into the store: `start`, one of the three changes of colour, then `finish`.
struct Insertion {
  const ShowerStore& store;
  int event;
  int flavour, side, dipole;
  int emitterPlace, spectatorPlace, emittedPlace;
  ShowerParton &emitter, &spectator, &emitted;

  BT_KERNEL Insertion(const ShowerStore& into, int item, int code)
      : store{into},
        event{item},
        flavour{code & (codesPerEnd - 1)},
        side{(code >> 3) & 1},
        dipole{(code >> 4) * store.stride + event},
        emitterPlace{store.ends[2 * dipole + side]},
        spectatorPlace{store.ends[2 * dipole + 1 - side]},
        emittedPlace{store.ledgers[event].partons * store.stride + event},
        emitter{store.partons[emitterPlace]},
        spectator{store.partons[spectatorPlace]},
        emitted{store.partons[emittedPlace]} {}

  BT_KERNEL void start(const NewMomenta& momenta, int item) const {
    ++store.ledgers[event].partons;
    emitter.momentum = momenta.get(item, 0);
    emitted = {momenta.get(item, 1), 0, pdg::gluon, 0, Role::outgoing, {0, 0}, {-1, -1}};
    spectator.momentum = momenta.get(item, 2);
  }

  /// The gluon takes the emitter's place in the dipole, and a new dipole joins the two.
  BT_KERNEL void emitGluon() const {
    handOverLine();
    addLine(emitterPlace, emittedPlace);
  }

  /// The new quark takes the gluon's place in the dipole.
  BT_KERNEL void makePair(int quark, double mass) const {
    handOverLine();
    emitted.setFlavour(side == 0 ? quark : -quark);
    emitter.setFlavour(-emitted.pdgId);
    emitter.mass = emitted.mass = mass;
    emitter.tag[side] = 0;
    emitter.dipole[side] = -1;
  }

  /// The emitter hands its flavour to the new parton, and stays in the dipole.
  BT_KERNEL void becomeGluon() const {
    emitted.setFlavour(emitter.pdgId);
    emitter.setFlavour(pdg::gluon);
    addLine(emittedPlace, emitterPlace);
  }

  BT_KERNEL void finish(Span<int> goesOn) const {
    store.refresh(dipole);
    // Where a parton has no other dipole, doing this one again is cheaper than a branch.
    store.refresh(emitter.dipole[1 - side] < 0 ? dipole : emitter.dipole[1 - side]);
    store.refresh(spectator.dipole[side] < 0 ? dipole : spectator.dipole[side]);
    store.findLargestInvariant(event);
    if (--store.events[event].emissionsLeft == 0) {
      goesOn[event] = 0;
    }
  }

private:
  BT_KERNEL void handOverLine() const {
    emitted.tag[side] = emitter.tag[side];
    store.join(dipole, side, emittedPlace, spectatorPlace);
  }

  /// From `side` of the first parton.
  BT_KERNEL void addLine(int from, int to) const {
    const int added = store.events[event].dipoles++ * store.stride + event;
    store.partons[from].tag[side] = store.partons[to].tag[1 - side] = ++store.ledgers[event].lastTag;
    store.join(added, side, from, to);
    store.refresh(added);
  }
};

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
    const Insertion insertion{store, emitting[item], static_cast<int>(branchings[emitting[item]].code)};
    insertion.start(momenta, item);
    if (insertion.flavour == 0) {
      insertion.emitGluon();
    } else {
      insertion.makePair(insertion.flavour, masses.of(static_cast<double>(insertion.flavour)));
    }
    insertion.finish(goesOn);
  }
};

}  // namespace bt::detail
