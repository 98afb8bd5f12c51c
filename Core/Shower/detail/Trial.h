#pragma once

// The veto algorithm's overestimate, and the chance that a trial stands.
//
// Every end of every dipole of an event has the same overestimate, so one trial serves the whole event and
// costs the same however many partons it has. For each unit of level an end has the rate CA / 2 times a range
// in a variable eta, with 1 + (1 - z)^2 / kappa = exp(eta) and kappa = pT^2 / invariant. That follows the
// eikonal term.

#include "Core/Compute/Lineage.h"
#include "Core/Compute/QuickMath.h"
#include "Core/Compute/RandomBits.h"
#include "Core/Qcd/Constants.h"
#include "Core/Qcd/FinalDipole.h"
#include "Core/Shower/detail/CouplingTables.h"
#include "Core/Shower/detail/Records.h"

namespace bt::detail {

struct ShowerRules {
  CouplingView coupling;
  float overCutoff2;
  float charmMass2, bottomMass2;
  bool softPt, pairMassScale, pairDamping;
};

/// The overestimate for each flavour of a quark pair is uniform in z, and equal to this range of eta: twice
/// what the massless kernel needs, for a massive spectator's sake.
inline constexpr float etaPerFlavour = 2 * qcd::tR / qcd::cA;

template <class Real>
struct Proposal {
  Real y, share;
  Real chance;  ///< 0 or less outside the phase space
  Real scale2;  ///< of the coupling
};

/// One end of a dipole. Masses are squared.
template <class Real>
struct Emitter {
  Real invariant, mass2, spectatorMass2;
  MaskOf<Real> isGluon;
};

/// A point of the overestimate.
template <class Real>
struct Trial {
  Emitter<Real> emitter;
  Real pt2;
  Real flavour;  ///< of a quark pair, or 0 for a gluon
  Real growth;   ///< exp(eta), for a gluon
  Real share;    ///< 1 - z
  Real code;     ///< see Branching
};

/// A trial of a final emitter in the variables and units of FinalDipole.
template <class Real>
struct FinalSplitting {
  Real unit, kappa;
  Real massI2, massJ2, massK2;
  Real share, withMasses, y;

  BT_KERNEL FinalSplitting(const ShowerRules& rules, const Trial<Real>& trial) {
    const Emitter<Real>& emitter = trial.emitter;
    const Real flavour = trial.flavour;
    const Real pairMass2 = select(flavour == 5.0F, Real{rules.bottomMass2},
                                  select(flavour == 4.0F, Real{rules.charmMass2}, 0.0F));
    unit = emitter.invariant - 2.0F * pairMass2;
    const Real overUnit = 1.0F / unit;
    kappa = trial.pt2 * overUnit;
    massJ2 = pairMass2 * overUnit;
    massI2 = (emitter.mass2 + pairMass2) * overUnit;
    massK2 = emitter.spectatorMass2 * overUnit;

    share = trial.share;
    const Real z = 1.0F - share;
    withMasses = kappa + massI2 * share * share + massJ2 * z * z;
    y = withMasses / (rules.softPt ? select(emitter.isGluon, share * z, share) : share * z);
  }
};

template <class Real, class Dipole>
BT_KERNEL Proposal<Real> propose(const ShowerRules& rules, const Trial<Real>& trial,
                                 const FinalSplitting<Real>& splitting, const Dipole& dipole) {
  const auto& [emitter, pt2, flavour, growth, drawnShare, code] = trial;
  const auto& [unit, kappa, massI2, massJ2, massK2, share, withMasses, y] = splitting;
  const auto pair = flavour > 0.0F;

  constexpr float quarkColour = qcd::cF / (qcd::cA / 2);
  constexpr float pairColour = qcd::tR / qcd::cA / etaPerFlavour;
  const Real kernel = select(emitter.isGluon, dipole.gluonKernel(), quarkColour * dipole.quarkKernel());
  // The last factors are d log(virtuality) / d log pT^2 and dz / d eta.
  const Real forGluon = kernel * dipole.measure() * (kappa * kappa * growth / (2.0F * share * withMasses));
  Real forPair = pairColour * dipole.pairKernel() * dipole.pairMeasure() * (kappa / (kappa + massJ2));
  if (rules.pairDamping) {
    forPair *= dipole.pairDamping();
  }

  const auto allowed = dipole.isPhysical() && unit > 0.0F && (emitter.isGluon || !pair);
  Real scale2 = pt2;
  if (rules.pairMassScale && any(allowed && pair)) {
    scale2 = select(allowed && pair, dipole.pairMass2 * unit, pt2);
    forPair *= rules.coupling.couplingAt(log(scale2)) / rules.coupling.couplingAt(log(pt2));
  }
  return {y, share, select(allowed, select(pair, forPair, forGluon), 0.0F), scale2};
}

/// For a final spectator.
template <class Real>
BT_KERNEL Proposal<Real> propose(const ShowerRules& rules, const Trial<Real>& trial) {
  const FinalSplitting<Real> at{rules, trial};
  return propose(rules, trial, at, FinalDipole<Real>{at.y, at.share, at.massI2, at.massJ2, at.massK2});
}

/// The dipoles of one event in each lane, while its partons stay as they are.
template <int N>
class DipoleEnds {
public:
  using Real = Floats<N>;

  Quad<Real> state;  ///< the first quad of ShowerEvent
  Lineage<N> lineage;
  Real count;
  Real flavours;   ///< of quark pairs
  Real narrowing;  ///< of the range of eta, for each unit of level

  BT_KERNEL DipoleEnds(const ShowerRules& rules, const ShowerStore& store, Ints<N> event)
      : state{gatherQuad(store.events, event, 0)}, store_{store}, event_{event} {
    const Quad<Real> constants = gatherQuad(store.events, event, 1);
    lineage = {bitCast<std::uint32_t>(constants.a), bitCast<std::uint32_t>(constants.b), 0U};
    count = convert<float>(bitCast<int>(state.c) << 1);
    flavours = constants.c;
    // The limit keeps the rate finite whatever the input holds.
    const Real atCutoff = quickLog(min(fma(state.d, Real{rules.overCutoff2}, Real{1}), 1e30F));
    // log(1 + 1 / kappa) is convex in log pT^2, and so below its chord from the cutoff to kappa = 1.
    const Real chordSlope = max(1.0F - narrowest / atCutoff, 0.0F);
    widest_ = fma(chordSlope, Real{-rules.coupling.tangentStart}, atCutoff);
    narrowing = chordSlope * rules.coupling.tangentSlope;
  }

  /// The range of eta that covers the gluons of the largest dipole, at that level and above.
  BT_KERNEL Real rangeAt(Real level) const { return max(widest_ - narrowing * level, narrowest); }

  BT_KERNEL Emitter<Real> emitterAt(Real end) const {
    const Ints<N> whole = convert<int>(end);
    const Ints<N> side = whole & 1;
    const Quad<Real> dipole = gatherQuad(store_.dipoles, (whole >> 1) * store_.stride + event_, 0);
    return {dipole.a, select(side == 0, dipole.b, dipole.c), select(side == 0, dipole.c, dipole.b),
            (bitCast<int>(dipole.d) & (side + 1)) != 0};
  }

private:
  static constexpr float narrowest = RealFormat<float>::ln2;

  const ShowerStore& store_;
  Ints<N> event_;
  Real widest_;
};

template <class Real>
struct FinalTrial {
  Real level;
  Proposal<Real> proposal;
  Real code;     ///< see Branching
  Real uniform;  ///< from 0 to `part`; the trial stands if it is below the chance
  Real part;
};

/// The trials of events whose partons are all final.
///
/// Quark pairs need no range of eta of their own: g -> g g stays below its eikonal term by 7/4 or more, and
/// five flavours take 5/3 of that.
template <int N>
class FinalTrialSource {
public:
  using Real = Floats<N>;

  DipoleEnds<N> ends;

  BT_KERNEL FinalTrialSource(const ShowerRules& rules, const ShowerStore& store, Ints<N> event)
      : ends{rules, store, event},
        rules_{rules},
        areaPerLog_{static_cast<float>(-4 / qcd::cA) / ends.count} {}

  /// The first trial below `level`, if they come `density` times as often as the overestimate says.
  BT_KERNEL FinalTrial<Real> below(Real level, Words<N> one, Words<N> two, float density) const {
    // Two words give three numbers. The end and eta share one.
    const Real forStep = uniformOf<20>(((one & 0x3FFU) << 10) | (two & 0x3FFU));
    const Real place = uniformOf<22>(one >> 10) * ends.count;
    const Real forChance = uniformOf<22>(two >> 10);

    // Twice the area of a trapezium in level and eta.
    const Real area = areaPerLog_ * quickLog(forStep) * (1 / density);
    const Real before = ends.rangeAt(level);
    const Real range = sqrt(fma(ends.narrowing, area, square(before)));
    level -= area / (before + range);

    const Real end = floor(place);
    const Emitter<Real> emitter = ends.emitterAt(end);
    const Real pt2 = rules_.coupling.pt2At(level);
    const Real kappa = pt2 / emitter.invariant;
    const Real growth = quickExp((place - end) * range);
    const Real share = sqrt(kappa * (growth - 1.0F));

    // The flavours take equal parts from the top of the last number.
    const Real partsInOne = share * (2 / etaPerFlavour) / (kappa * growth);
    const Real parts = (1.0F - forChance) * partsInOne;
    const auto pair = emitter.isGluon && parts < ends.flavours;
    const Real flavour = select(pair, floor(parts) + 1.0F, 0.0F);
    const Real code = fma(end, Real{codesPerEnd}, flavour);
    return {level, propose(rules_, Trial<Real>{emitter, pt2, flavour, growth, share, code}), code,
            select(pair, flavour - parts, forChance),
            select(emitter.isGluon && !pair, 1.0F - ends.flavours / partsInOne, 1.0F)};
  }

private:
  const ShowerRules& rules_;
  Real areaPerLog_;
};

}  // namespace bt::detail
