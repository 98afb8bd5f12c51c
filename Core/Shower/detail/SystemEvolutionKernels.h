#pragma once

// One wave of the systems' shower. Emissions between two final partons go on to EvolutionKernels.h.

#include "Core/Shower/detail/BeamRecoil.h"
#include "Core/Shower/detail/EvolutionKernels.h"
#include "Core/Shower/detail/SystemTrial.h"
#include "Core/Shower/detail/VariationKernels.h"

namespace bt::detail {

/// What every kernel of a wave reads.
struct SystemWave {
  RandomKey<> key;
  ShowerRules rules;
  BackwardView densities;
  ShowerStore store;
  SystemStore systems;
  Span<Branching<float>> branchings;
  Span<float> scales2;                   ///< of the coupling, for each emission
  Span<int> emits, emitsAtBeam, goesOn;  ///< flags, by system
};

/// As FindEmissions. An incoming emitter's Branching has the flavour 1 if it changes its own.
struct FindSystemEmissions {
  static constexpr KernelInfo info{"shower", "FindSystemEmissions", Lanes::floats, 512, 2};
  SystemWave wave;
  int mostTrials;
  Span<const int> active;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const Ints<N> system = items.load(active);
    const SystemTrialSource<N> source{wave.rules, wave.densities, wave.store, wave.systems, system};
    Quad<Real> state = source.dipoles.state;
    Quad<Real> branching{0.0F, 0.0F, 0.0F, 0.0F};
    Real scale2{1};
    MaskOf<Real> pending{true};
    MaskOf<Real> found{false};
    MaskOf<Real> atBeam{false};
    const Words<N> before = bitCast<std::uint32_t>(state.b);
    for (int spent = 0; spent < mostTrials && any(pending); ++spent) {
      const Words<N> draw = before + static_cast<std::uint32_t>(spent);
      const Quad<Real> uniform = source.dipoles.lineage.template uniforms<float>(wave.key, draw);
      const SystemTrial<Real> trial = source.below(state.a, uniform, 1);
      state.a = select(pending, trial.level, state.a);
      state.b = select(pending, bitCast<float>(draw + 1U), state.b);
      pending = pending && trial.level > 0.0F;
      const auto accepted = pending && uniform.d < trial.proposal.chance;
      // Within either part of the chance, the last number is uniform again.
      const Real scaled = uniform.d * max(trial.proposal.chance, 1.0F);
      const auto turns = scaled < trial.turningChance;
      const Real azimuth = select(turns, scaled, scaled - trial.turningChance) /
                           select(turns, trial.turningChance, trial.proposal.chance - trial.turningChance);
      branching = {select(accepted, trial.proposal.y, branching.a),
                   select(accepted, trial.proposal.share, branching.b),
                   select(accepted, azimuth, branching.c),
                   select(accepted, trial.code + oneIf<Real>(turns), branching.d)};
      scale2 = select(accepted, trial.proposal.scale2, scale2);
      found = found || accepted;
      atBeam = atBeam || (accepted && trial.atBeam);
      pending = pending && !accepted;
    }
    scatterQuad(wave.store.events, system, 0, state);
    scatterQuad(wave.branchings, system, 0, branching);
    items.scatter(wave.scales2, system, scale2);
    items.scatter(wave.emits, system, oneIf<Ints<N>>(found && !atBeam));
    items.scatter(wave.emitsAtBeam, system, oneIf<Ints<N>>(atBeam));
    items.scatter(wave.goesOn, system, oneIf<Ints<N>>(state.a > 0.0F));
  }
};

/// As VaryScales.
struct VarySystemScales {
  static constexpr KernelInfo info{"shower", "VarySystemScales", Lanes::floats, 512};
  static constexpr float density = 2;
  SystemWave wave;
  Span<const int> active;
  VariationState varied;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const Ints<N> system = items.load(active);
    const SystemTrialSource<N> source{wave.rules, wave.densities, wave.store, wave.systems, system};
    const Real reached = source.dipoles.state.a;
    const auto emitted = (gather(wave.emits, system) | gather(wave.emitsAtBeam, system)) != 0;
    MaskOf<Real> pending = emitted || !(reached > 0.0F);
    Real level = gather(varied.levels, system);
    items.scatter(varied.levels, system, select(pending, reached, level));
    varied.reweight(items, wave.rules.coupling, system, emitted, gather(wave.scales2, system), 1.0F);

    const Lineage<N> own = source.dipoles.lineage.child(bitCast<std::uint32_t>(source.dipoles.state.b));
    for (std::uint32_t draw = 0; draw < VariationState::mostTrials && any(pending); ++draw) {
      const SystemTrial<Real> trial =
          source.below(level, own.template uniforms<float>(wave.key, draw), density);
      level = trial.level;
      pending = pending && level > max(reached, 0.0F);
      varied.veto(items, wave.rules.coupling, system, pending, trial.proposal, density);
    }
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

struct FindBeamMomenta {
  static constexpr KernelInfo info{"shower", "FindBeamMomenta", Lanes::doubles, 1024, 2};
  ShowerStore store;
  PairMasses masses;
  Span<const int> emitting;
  Span<const Branching<float>> branchings;
  NewMomenta momenta;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const ChosenEmission<N> chosen{store, branchings, items.load(emitting)};
    const auto& [y, share, turns, flavour, code, dipole, side, emitterPlace, spectatorPlace, emitter,
                 spectator] = chosen;
    const Ints<N> kinds = gatherMember<int>(store.dipoles, dipole, 3);
    const auto incomingEmitter = maskFor<Real>(roleAt(kinds, side) >= Role::incoming);
    const auto incomingSpectator = maskFor<Real>(roleAt(kinds, side ^ 1) >= Role::incoming);
    const FourVector<Real> across = transverseTo(emitter.momentum, spectator.momentum, turns);

    Recoiled<Real> after =
        recoilOnIncoming(emitter, spectator.momentum, masses.of(flavour), y, share, across);
    const auto takeIf = [&](MaskOf<Real> mask, const Recoiled<Real>& other) {
      after = {select(mask, other.emitter, after.emitter), select(mask, other.emitted, after.emitted),
               select(mask, other.spectator, after.spectator),
               (mask && other.valid) || (!mask && after.valid)};
    };
    if (any(incomingEmitter && !incomingSpectator)) {
      takeIf(incomingEmitter && !incomingSpectator,
             recoilOnOutgoing(emitter.momentum, spectator, y, share, across));
    }
    if (any(incomingEmitter && incomingSpectator)) {
      takeIf(incomingEmitter && incomingSpectator,
             recoilOfBeams(emitter.momentum, spectator.momentum, y, share, across));
    }
    after.valid = after.valid && isFinite(after.emitted.e + after.emitted.p.x);
    momenta.store(items, after);
  }
};

struct InsertAtBeams {
  static constexpr KernelInfo info{"shower", "InsertAtBeams", Lanes::one, 1024};
  SystemWave wave;
  PairMasses masses;
  Span<const int> emitting;
  NewMomenta momenta;

  BT_KERNEL void operator()(int item) const {
    if (momenta.valid[item] == 0) {
      return;
    }
    const ShowerStore& store = wave.store;
    const int system = emitting[item];
    const Insertion insertion = Insertion::of(store, system, static_cast<int>(wave.branchings[system].code));
    const bool incomingEmitter = insertion.emitter.role >= Role::incoming;
    ShowerParton& incoming = incomingEmitter ? insertion.emitter : insertion.spectator;
    const int beam = incoming.role - Role::incoming;

    // The other parton keeps its share of its beam, and the product of the two shares follows their
    // invariant.
    const ShowerParton& other = store.partons[(1 - beam) * store.stride + system];
    const FourVector<double> earlier = momenta.get(item, incomingEmitter ? 0 : 2);
    SystemLedger& ledger = wave.systems.ledgers[system];
    const double fraction =
        ledger.fraction[beam] * dot(earlier, other.momentum) / dot(incoming.momentum, other.momentum);
    if (!(fraction > 0) || !(fraction < BackwardView::largestFraction)) {
      return;
    }
    ledger.fraction[beam] = fraction;

    const FourVector<double> before = incoming.momentum + other.momentum;
    insertion.emitter.momentum = momenta.get(item, 0);
    insertion.emitted.momentum = momenta.get(item, 1);
    insertion.spectator.momentum = momenta.get(item, 2);
    insertion.start();
    const int partons = store.ledgers[system].partons;
    if (&other == &insertion.spectator) {
      const LorentzMap<double> recoil{before, earlier + other.momentum - insertion.emitted.momentum};
      wave.systems.transform(store, system, partons - 1, recoil);
    } else if (earlier.p.x != 0 || earlier.p.y != 0) {
      wave.systems.transform(store, system, partons, BackOntoBeam{earlier, beam});
    }
    incoming.momentum = ledger.incoming(beam);

    if (insertion.flavour == 0) {
      insertion.emitGluon();
    } else if (!incomingEmitter) {
      insertion.makePair(insertion.flavour, masses.of(static_cast<double>(insertion.flavour)));
    } else if (incoming.pdgId == pdg::gluon) {
      insertion.makePair(drawFlavour(system, fraction, ledger.beamSign[beam] * (1 - 2 * insertion.side)), 0);
    } else {
      insertion.becomeGluon();
    }
    insertion.refreshDipoles();
    insertion.finish(wave.goesOn);
    store.findLargestInvariant(system);
    wave.systems.refreshLeg(store, system, beam);
  }

private:
  /// Among the proton's quarks, or its antiquarks if the sign is -1, by their densities less the floor.
  BT_KERNEL int drawFlavour(int system, double fraction, int sign) const {
    const ShowerEvent& state = wave.store.events[system];
    const auto x = BackwardView::placeOfFraction(static_cast<float>(fraction));
    const auto level = wave.densities.placeOfLevel(state.level);
    const float gluon = wave.densities.logDensity(BackwardView::gluonRow, x, level);
    float sums[pdg::bottom + 1] = {};
    for (int flavour = pdg::down; flavour <= pdg::bottom; ++flavour) {
      const float ratio = exp(wave.densities.logDensity(partonRow(sign * flavour), x, level) - gluon);
      sums[flavour] = sums[flavour - 1] + max(ratio - 1.001F * BackwardView::rarestQuark, 0.0F);
    }
    // The variations' streams are the children from 1 on.
    const Lineage<> lineage =
        Lineage<>{state.eventLow, state.eventHigh, wave.systems.streams[system]}.child(0);
    const float pick = lineage.uniforms<float>(wave.key, state.trials).a * sums[pdg::bottom];
    int flavour = pdg::down;
    while (flavour < pdg::bottom && sums[flavour] < pick) {
      ++flavour;
    }
    return flavour;
  }
};

}  // namespace bt::detail
