#pragma once

// One wave of the shower: find emissions in float, work out their momenta in double, and put them in.

#include "Core/Compute/ItemLoops.h"
#include "Core/Shower/detail/Recoil.h"
#include "Core/Shower/detail/Trial.h"

namespace bt::detail {

/// Runs trials until one stands, the cutoff is reached or `mostDraws` pairs of them are spent. An event goes
/// on in the next wave from where it stopped, so the result does not depend on that limit.
struct FindEmissions {
  static constexpr KernelInfo info{"shower", "FindEmissions", Lanes::floats, 1024, 2};
  RandomKey<> key;
  ShowerRules rules;
  ShowerStore store;
  int mostDraws;
  Span<const int> active;
  Span<Branching<float>> branchings;
  Span<float> scales2;      ///< of the coupling, for each emission; may be empty
  Span<int> emits, goesOn;  ///< flags, by event

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const Ints<N> event = items.load(active);
    const FinalTrialSource<N> source{rules, store, event};
    Quad<Real> state = source.ends.state;
    Quad<Real> branching{0.0F, 0.0F, 0.0F, 0.0F};
    Real scale2{1};
    MaskOf<Real> pending{true};
    MaskOf<Real> found{false};
    const Words<N> before = bitCast<std::uint32_t>(state.b);
    Real level = state.a;
    for (int spent = 0; spent < mostDraws && any(pending); ++spent) {
      const Words<N> draw = before + static_cast<std::uint32_t>(spent);
      const RandomBlock<N> bits = source.ends.lineage.block(key, draw);
      state.b = select(pending, bitCast<float>(draw + 1U), state.b);
      BT_UNROLL
      for (int half = 0; half < 4; half += 2) {
        const FinalTrial<Real> trial = source.below(level, bits.word[half], bits.word[half + 1], 1);
        level = trial.level;
        state.a = select(pending, level, state.a);
        pending = pending && level > 0.0F;
        // Given that it is below the chance, the number is uniform again.
        branching = {select(pending, trial.proposal.y, branching.a),
                     select(pending, trial.proposal.share, branching.b),
                     select(pending, trial.uniform / min(trial.proposal.chance, 1.0F), branching.c),
                     select(pending, trial.code, branching.d)};
        scale2 = select(pending, trial.proposal.scale2, scale2);
        found = found || (pending && trial.uniform < trial.proposal.chance);
        pending = pending && !found;
      }
    }
    if (!scales2.empty()) {
      items.scatter(scales2, event, scale2);
    }
    scatterQuad(store.events, event, 0, state);
    scatterQuad(branchings, event, 0, branching);
    items.scatter(emits, event, oneIf<Ints<N>>(found));
    items.scatter(goesOn, event, oneIf<Ints<N>>(state.a > 0.0F));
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
  Ints<N> code, dipole, side;
  Ints<N> emitterPlace, spectatorPlace;
  MassiveMomentum<Real> emitter, spectator;

  BT_KERNEL ChosenEmission(const ShowerStore& store, Span<const Branching<float>> branchings, Ints<N> event) {
    const Quad<Floats<N>> chosen = gatherQuad(branchings, event, 0);
    y = convert<double>(chosen.a);
    share = convert<double>(chosen.b);
    turns = convert<double>(chosen.c);
    code = convert<int>(chosen.d);
    static_assert(codesPerEnd == 1 << 3);
    flavour = convert<double>(code & (codesPerEnd - 1));
    dipole = (code >> 4) * store.stride + event;
    side = (code >> 3) & 1;
    const Ints<N> end = (dipole << 1) + side;
    emitterPlace = gather(store.ends, end);
    spectatorPlace = gather(store.ends, end ^ 1);
    emitter = {store.momentumAt(emitterPlace), store.massAt(emitterPlace)};
    spectator = {store.momentumAt(spectatorPlace), store.massAt(spectatorPlace)};
  }
};

/// What MovePartons has found of each emission of a wave.
struct Moves {
  Span<int> valid, code, emitter, spectator, emitted;
  Span<float> withEmitter, withSpectator;  ///< the emitted parton's invariants
};

/// Gives the emitter, the spectator and the event's next free parton their new momenta, and the other dipoles
/// of the first two their new invariants.
struct MovePartons {
  static constexpr KernelInfo info{"shower", "MovePartons", Lanes::doubles, 1024, 2};
  ShowerStore store;
  PairMasses masses;
  Span<const int> emitting;
  Span<const Branching<float>> branchings;
  Moves moves;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> event = items.load(emitting);
    const ChosenEmission<N> chosen{store, branchings, event};
    static_assert(offsetof(ShowerLedger, partons) == 0);
    const Ints<N> emittedPlace = gatherMember<int>(store.ledgers, event, 0) * store.stride + event;
    items.store(moves.code, chosen.code);
    items.store(moves.emitter, chosen.emitterPlace);
    items.store(moves.spectator, chosen.spectatorPlace);
    items.store(moves.emitted, emittedPlace);
    const Neighbour<N> ofEmitter = neighbourOf<N>(chosen.emitterPlace, chosen.side ^ 1, chosen.dipole);
    const Neighbour<N> ofSpectator = neighbourOf<N>(chosen.spectatorPlace, chosen.side, chosen.dipole);

    Recoiled<Doubles<N>> after = recoil(chosen.emitter, chosen.spectator, masses.of(chosen.flavour), chosen.y,
                                        chosen.share, chosen.turns);
    if (!all(after.valid)) [[unlikely]] {
      after.emitter = select(after.valid, after.emitter, chosen.emitter.momentum);
      after.spectator = select(after.valid, after.spectator, chosen.spectator.momentum);
    }
    store.setMomentum(chosen.emitterPlace, after.emitter);
    store.setMomentum(chosen.spectatorPlace, after.spectator);
    store.setMomentum(emittedPlace, after.emitted);
    items.store(moves.valid, convert<int>(oneIf<Doubles<N>>(after.valid)));
    items.store(moves.withEmitter, invariantOf(after.emitted, after.emitter));
    items.store(moves.withSpectator, invariantOf(after.emitted, after.spectator));
    store.setInvariant(items, ofEmitter.dipole,
                       invariantOf(after.emitter, store.momentumAt(ofEmitter.parton)));
    store.setInvariant(items, ofSpectator.dipole,
                       invariantOf(after.spectator, store.momentumAt(ofSpectator.parton)));
  }

private:
  template <int N>
  struct Neighbour {
    Ints<N> dipole, parton;
  };

  /// Where a parton has no dipole on that side, it is the one on its other side, which does no harm.
  template <int N>
  BT_KERNEL Neighbour<N> neighbourOf(Ints<N> parton, Ints<N> side, Ints<N> otherDipole) const {
    const Ints<N> found = store.dipoleAt(parton, side);
    const Ints<N> dipole = select(found < 0, otherDipole, found);
    return {dipole, gather(store.ends, (dipole << 1) + select(found < 0, side, side ^ 1))};
  }

  template <class Real>
  BT_KERNEL static LaneLike<float, Real> invariantOf(const FourVector<Real>& a, const FourVector<Real>& b) {
    return 2.0F * convert<float>(dot(a, b));
  }
};

/// One emission on its way into the store: `start`, one of the three changes of colour, a refresh, then
/// `finish`.
struct Insertion {
  const ShowerStore& store;
  int event;
  int flavour, side, dipole;
  int emitterPlace, spectatorPlace, emittedPlace;
  ShowerParton &emitter, &spectator, &emitted;

  BT_KERNEL Insertion(const ShowerStore& into, int item, int code, int ofEmitter, int ofSpectator,
                      int ofEmitted)
      : store{into},
        event{item},
        flavour{code & (codesPerEnd - 1)},
        side{(code >> 3) & 1},
        dipole{(code >> 4) * store.stride + event},
        emitterPlace{ofEmitter},
        spectatorPlace{ofSpectator},
        emittedPlace{ofEmitted},
        emitter{store.partons[emitterPlace]},
        spectator{store.partons[spectatorPlace]},
        emitted{store.partons[emittedPlace]} {}

  BT_KERNEL static Insertion of(const ShowerStore& store, int event, int code) {
    const int end = 2 * ((code >> 4) * store.stride + event) + ((code >> 3) & 1);
    return {store,
            event,
            code,
            store.ends[end],
            store.ends[end ^ 1],
            store.ledgers[event].partons * store.stride + event};
  }

  BT_KERNEL void start() const {
    ++store.ledgers[event].partons;
    emitted.mass = 0;
    emitted.pdgId = pdg::gluon;
    emitted.threeCharge = 0;
    emitted.role = Role::outgoing;
    emitted.tag[0] = emitted.tag[1] = 0;
    emitted.dipole[0] = emitted.dipole[1] = -1;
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

  /// Those of the three partons, whatever has changed.
  BT_KERNEL void refreshDipoles() const {
    store.refresh(dipole);
    const auto refreshIfAny = [&](int other) {
      if (other >= 0) {
        store.refresh(other);
      }
    };
    refreshIfAny(emitted.dipole[1 - side]);
    refreshIfAny(emitter.dipole[1 - side]);
    refreshIfAny(spectator.dipole[side]);
  }

  /// After emitGluon, the gluon's two at less cost.
  BT_KERNEL void refreshAroundGluon(float withEmitter, float withSpectator) const {
    const ShowerDipole before = store.dipoles[dipole];
    store.dipoles[emitter.dipole[side]] = before.withGluonAt(1 - side, withEmitter);
    store.dipoles[dipole] = before.withGluonAt(side, withSpectator);
  }

  BT_KERNEL void finish(Span<int> goesOn) const {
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
  }
};

/// Follows MovePartons.
struct InsertPartons {
  static constexpr KernelInfo info{"shower", "InsertPartons", Lanes::floats, 1024};
  ShowerStore store;
  PairMasses masses;
  Span<const int> emitting;
  Moves moves;
  Span<int> goesOn;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    forEachItem(items, [&](int item) { insert(item); });
    store.findLargestInvariant(items.load(emitting));
  }

private:
  BT_KERNEL void insert(int item) const {
    if (moves.valid[item] == 0) {
      return;
    }
    const Insertion insertion{store,
                              emitting[item],
                              moves.code[item],
                              moves.emitter[item],
                              moves.spectator[item],
                              moves.emitted[item]};
    insertion.start();
    if (insertion.flavour == 0) [[likely]] {
      insertion.emitGluon();
      insertion.refreshAroundGluon(moves.withEmitter[item], moves.withSpectator[item]);
    } else {
      insertion.makePair(insertion.flavour, masses.of(static_cast<double>(insertion.flavour)));
      insertion.refreshDipoles();
    }
    insertion.finish(goesOn);
  }
};

}  // namespace bt::detail
