#pragma once

// The trials of a system that may have incoming partons.
//
// Every end has the overestimate of Trial.h and a further range of eta for quark pairs, times one bound on
// the ratio of the densities. That covers the soft pole. Each end of an incoming parton has a second, hard
// part, for the terms without that pole and for changes of flavour: it is flat in the share for a quark, and
// in log(1 - share) for a gluon. A trial of an incoming parton is judged against the sum of both parts,
// whichever made it.

#include "Core/Qcd/BeamDipoles.h"
#include "Core/Shower/detail/BackwardTables.h"
#include "Core/Shower/detail/SystemRecords.h"
#include "Core/Shower/detail/Trial.h"

namespace bt::detail {

template <class Real>
struct SystemTrial {
  Real level;
  Proposal<Real> proposal;  ///< for an incoming emitter, `y` is the kappa of InitialDipole
  Real code;                ///< see Branching
  Real turningChance;       ///< the part of the chance in which an incoming emitter changes its flavour
  MaskOf<Real> atBeam;      ///< the emitter or the spectator is incoming
};

template <int N>
class SystemTrialSource {
public:
  using Real = Floats<N>;
  using Mask = MaskOf<Real>;

  DipoleEnds<N> dipoles;

  BT_KERNEL SystemTrialSource(const ShowerRules& rules, const BackwardView& densities,
                              const ShowerStore& store, const SystemStore& systems, Ints<N> system)
      : dipoles{rules, store, system},
        rules_{rules},
        densities_{densities},
        store_{store},
        system_{system},
        legs_{Leg{gatherQuad(systems.legs, system * 2, 0)},
              Leg{gatherQuad(systems.legs, system * 2 + 1, 0)}} {
    dipoles.lineage.item = gather(systems.streams, system);
  }

  /// The first trial below `level`, if they come `density` times as often as the overestimate says.
  BT_KERNEL SystemTrial<Real> below(Real level, const Quad<Real>& uniform, float density) const {
    const Overestimate over = overestimateAt(level);
    const Real gluonRange = dipoles.rangeAt(max(level - over.reach, 0.0F));
    const Real range = fma(dipoles.flavours, Real{etaPerFlavour}, gluonRange);
    const Real soft = dipoles.count * range * over.soft;
    const Real firstHard = over.hard[0] * legs_[0].hardRange;
    const Real secondHard = over.hard[1] * legs_[1].hardRange;
    const Real total = soft + firstHard + secondHard;
    const Real fall = quickLog(uniform.a) * (static_cast<float>(-2 / qcd::cA) / density) / total;
    // Where the bounds end, the search starts afresh.
    const Mask reached = !(fall > over.reach);
    level -= select(reached, fall, over.reach);

    const Real pick = uniform.b * total;
    const Mask hard = pick >= soft && firstHard + secondHard > 0.0F;
    const Mask second = pick >= soft + firstHard && secondHard > 0.0F;
    const Mask firstEnd =
        select(second, (total - pick) - 0.5F * secondHard, (pick - soft) - 0.5F * firstHard) < 0.0F;
    const Real hardEnd = select(second, select(firstEnd, legs_[1].ends[0], legs_[1].ends[1]),
                                select(firstEnd, legs_[0].ends[0], legs_[0].ends[1]));
    const Real end =
        select(hard, hardEnd, clamp(floor(pick / soft * dipoles.count), 0.0F, dipoles.count - 1.0F));
    const Trial<Real> trial = atEnd(level, end, uniform.c * range, gluonRange);

    const Ints<N> whole = convert<int>(end);
    const Ints<N> kinds = gatherMember<int>(store_.dipoles, (whole >> 1) * store_.stride + system_, 3);
    const Ints<N> emitterRole = roleAt(kinds, whole & 1);
    const Ints<N> spectatorRole = roleAt(kinds, (whole & 1) ^ 1);
    const Mask incomingEmitter = emitterRole >= Role::incoming;
    const Mask incomingSpectator = spectatorRole >= Role::incoming;

    SystemTrial<Real> made{level, propose(rules_, trial), trial.code, 0.0F,
                           incomingEmitter || incomingSpectator};
    made.proposal.chance = select(made.atBeam, Real{0}, made.proposal.chance / over.soft);
    if (any(made.atBeam)) {
      const Mask secondBeam = select(incomingEmitter, emitterRole, spectatorRole) > Role::incoming;
      judgeAtBeam(made, {trial, end, uniform.c, hard, incomingEmitter, incomingSpectator, secondBeam}, over);
    }
    made.proposal.chance = select(reached && emitterRole != Role::recoiler, made.proposal.chance, 0.0F);
    return made;
  }

private:
  using Place = BackwardView::Place<Real>;
  static constexpr float quarkColour = qcd::cF / (qcd::cA / 2), pairColour = qcd::tR / (qcd::cA / 2);

  struct Leg {
    Real fraction;
    Ints<N> row;
    Real ends[2];
    Mask present, isGluon;
    Place place;
    Real logFraction;
    Real hardRange;  ///< the integral of the hard part's shape over the leg's ends

    BT_KERNEL explicit Leg(const Quad<Real>& record)
        : fraction{record.a},
          row{max(bitCast<int>(record.b), 0)},
          ends{convert<float>(bitCast<int>(record.c)), convert<float>(bitCast<int>(record.d))},
          present{bitCast<int>(record.b) >= 0},
          isGluon{row == BackwardView::gluonRow},
          place{BackwardView::placeOfFraction(fraction)},
          logFraction{log(fraction)},
          hardRange{select(isGluon, -2.0F * logFraction, 1.0F)} {}
  };

  /// In units of CA / 2.
  struct Overestimate {
    Real soft;
    Real hard[2];
    Real reach;  ///< how far down in level it holds
  };

  struct BeamTrial {
    const Trial<Real>& trial;
    Real end, forShare;
    Mask hard, incomingEmitter, incomingSpectator, secondBeam;
  };

  BT_KERNEL Trial<Real> atEnd(Real level, Real end, Real eta, Real gluonRange) const {
    const Emitter<Real> emitter = dipoles.emitterAt(end);
    const Real pt2 = rules_.coupling.pt2At(level);
    const Real growth = quickExp(eta);
    const Real beyond = (eta - gluonRange) * (1 / etaPerFlavour);
    const Real flavour = clamp(floor(beyond) + 1.0F, 0.0F, dipoles.flavours);
    const Real share =
        select(flavour > 0.0F, flavour - beyond, sqrt(pt2 / emitter.invariant * (growth - 1.0F)));
    return {emitter, pt2, flavour, growth, share, fma(end, Real{codesPerEnd}, flavour)};
  }

  BT_KERNEL Overestimate overestimateAt(Real level) const {
    Overestimate over{1.0F, {0.0F, 0.0F}, 1e30F};
    BT_UNROLL
    for (int beam = 0; beam < 2; ++beam) {
      const Leg& leg = legs_[beam];
      if (any(leg.present)) {
        const Ints<N> cell =
            BackwardView::index(leg.row, densities_.placeOfLevel(level).cell, leg.place.cell);
        const Quad<Real> bound = gatherQuad(densities_.bounds, cell, 0);
        const Real own = max(bound.a, 1.0F);
        const Real hard = select(leg.isGluon, 2.0F * (own + quarkColour * bound.b),
                                 quarkColour * own + pairColour * bound.b);
        over.soft = select(leg.present, max(over.soft, own), over.soft);
        over.hard[beam] = select(leg.present, hard, 0.0F);
        over.reach =
            select(leg.present, Real{BackwardView::boundCells / densities_.cellsPerLevel}, over.reach);
      }
    }
    return over;
  }

  /// Replaces the proposal in the lanes that are at a beam.
  BT_KERNEL void judgeAtBeam(SystemTrial<Real>& made, const BeamTrial& at, const Overestimate& over) const {
    const auto ofLeg = [&](auto first, auto second) { return select(at.secondBeam, second, first); };
    const Emitter<Real>& emitter = at.trial.emitter;

    const FinalSplitting<Real> splitting{rules_, at.trial};
    const FinalInitialDipole<Real> outgoing{splitting.y, splitting.share, splitting.massI2, splitting.massJ2};
    const Proposal<Real> ofOutgoing = propose(rules_, at.trial, splitting, outgoing);

    const Real kappa = at.trial.pt2 / emitter.invariant;
    const Real logFraction = ofLeg(legs_[0].logFraction, legs_[1].logFraction);
    const Real hardShare = select(emitter.isGluon, 1.0F - quickExp(at.forShare * logFraction), at.forShare);
    const Real share = select(at.hard, hardShare, splitting.share);
    const InitialDipole<Real> incoming =
        select(at.incomingSpectator, InitialDipole<Real>::withIncoming(kappa, share),
               InitialDipole<Real>::withOutgoing(kappa, share, emitter.spectatorMass2 / emitter.invariant));

    const Real fraction =
        ofLeg(legs_[0].fraction, legs_[1].fraction) / select(at.incomingEmitter, incoming.x, outgoing.x);
    const Place before{ofLeg(legs_[0].place.cell, legs_[1].place.cell),
                       ofLeg(legs_[0].place.rest, legs_[1].place.rest)};
    const Place after = BackwardView::placeOfFraction(fraction);
    const Place level = densities_.placeOfLevel(made.level);
    const Ints<N> row = ofLeg(legs_[0].row, legs_[1].row);
    const Ints<N> quarksRow =
        oneIf<Ints<N>>(at.end != ofLeg(legs_[0].ends[0], legs_[1].ends[0])) + BackwardView::quarksRow;
    const Ints<N> sourceRow = select(emitter.isGluon, quarksRow, Ints<N>{BackwardView::gluonRow});
    const Real logBefore = densities_.logDensity(row, before, level);
    const Real ownRatio = quickExp(densities_.logDensity(row, after, level) - logBefore);
    const Real sourceRatio = quickExp(densities_.logDensity(sourceRow, after, level) - logBefore);

    const Real bound = over.soft * (2.0F * share / fma(share, share, kappa)) +
                       ofLeg(over.hard[0], over.hard[1]) / select(emitter.isGluon, 1.0F - share, 1.0F);
    const Real unit = incoming.measure / bound;
    const Real staying =
        select(emitter.isGluon, incoming.gluonKernel(), quarkColour * incoming.quarkKernel());
    const Real turning = select(emitter.isGluon, quarkColour * incoming.fromQuarkKernel(),
                                pairColour * incoming.fromGluonKernel());
    const Real turningChance = max(turning, 0.0F) * sourceRatio * unit;
    const Real ofIncoming = select(incoming.isPhysical && (at.hard || at.trial.flavour == 0.0F),
                                   fma(max(staying, 0.0F) * ownRatio, unit, turningChance), 0.0F);

    const Real chance = select(at.incomingEmitter, ofIncoming, ofOutgoing.chance * ownRatio / over.soft);
    Proposal<Real>& proposal = made.proposal;
    proposal.y = select(at.incomingEmitter, kappa, proposal.y);
    proposal.share = select(at.incomingEmitter, share, proposal.share);
    proposal.chance =
        select(made.atBeam && fraction < BackwardView::largestFraction, chance, proposal.chance);
    proposal.scale2 =
        select(at.incomingEmitter, at.trial.pt2, select(made.atBeam, ofOutgoing.scale2, proposal.scale2));
    made.code = select(at.incomingEmitter, at.end * static_cast<float>(codesPerEnd), made.code);
    made.turningChance = select(at.incomingEmitter, turningChance, 0.0F);
  }

  const ShowerRules& rules_;
  const BackwardView& densities_;
  const ShowerStore& store_;
  Ints<N> system_;
  Leg legs_[2];
};

}  // namespace bt::detail
