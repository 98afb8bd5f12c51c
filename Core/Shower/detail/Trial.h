#pragma once

// The veto algorithm's overestimate, and the chance that a trial stands.
//
// Every end of every dipole of an event has the same overestimate, so one trial serves the whole event and
// costs the same however many partons it has. For each unit of level an end has the rate CA / 2 times a range
// in a variable eta. Its first part is for gluons, with 1 + (1 - z)^2 / kappa = exp(eta) and kappa = pT^2 /
// invariant, which follows the eikonal term. The rest is for quark pairs, uniform in z.

#include "Core/Compute/Lineage.h"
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

/// The range of eta for each flavour: twice what the massless kernel needs, for a massive spectator's sake.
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
  Real flavour;    ///< of a quark pair, or 0 for a gluon
  Real growth;     ///< exp(eta), for a gluon
  Real pairShare;  ///< 1 - z, for a pair
  Real code;       ///< see Branching
};

/// A trial of a final emitter in the variables and units of FinalDipole.
template <class Real>
struct FinalSplitting {
  Real unit, kappa;
  Real massI2, massJ2, massK2;
  Real share, withMasses, y;

  BT_KERNEL FinalSplitting(const ShowerRules& rules, const Trial<Real>& trial) {
    const auto& [emitter, pt2, flavour, growth, pairShare, code] = trial;
    const Real pairMass2 = select(flavour == 5.0F, Real{rules.bottomMass2},
                                  select(flavour == 4.0F, Real{rules.charmMass2}, 0.0F));
    unit = emitter.invariant - 2.0F * pairMass2;
    const Real overUnit = 1.0F / unit;
    kappa = pt2 * overUnit;
    massJ2 = pairMass2 * overUnit;
    massI2 = (emitter.mass2 + pairMass2) * overUnit;
    massK2 = emitter.spectatorMass2 * overUnit;

    share = select(flavour > 0.0F, pairShare, sqrt(kappa * (growth - 1.0F)));
    const Real z = 1.0F - share;
    withMasses = kappa + massI2 * share * share + massJ2 * z * z;
    y = withMasses / (rules.softPt ? select(emitter.isGluon, share * z, share) : share * z);
  }
};

template <class Real, class Dipole>
BT_KERNEL Proposal<Real> propose(const ShowerRules& rules, const Trial<Real>& trial,
                                 const FinalSplitting<Real>& splitting, const Dipole& dipole) {
  const auto& [emitter, pt2, flavour, growth, pairShare, code] = trial;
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

/// The trials of one event in each lane, while its partons stay as they are.
template <int N>
class TrialSource {
public:
  using Real = Floats<N>;

  Quad<Real> state;  ///< the first quad of ShowerEvent
  Lineage<N> lineage;

  BT_KERNEL TrialSource(const ShowerRules& rules, const ShowerStore& store, Ints<N> event)
      : state{gatherQuad(store.events, event, 0)}, rules_{rules}, store_{store}, event_{event} {
    const Quad<Real> constants = gatherQuad(store.events, event, 1);
    lineage = {bitCast<std::uint32_t>(constants.a), bitCast<std::uint32_t>(constants.b), 0U};
    ends_ = convert<float>(bitCast<int>(state.c) * 2);
    // The limit keeps the rate finite whatever the input holds.
    gluonRange_ = log(min(fma(state.d, Real{rules.overCutoff2}, Real{1}), 1e30F));
    flavours_ = constants.c;
    range_ = fma(flavours_, Real{etaPerFlavour}, gluonRange_);
    meanStep_ = static_cast<float>(2 / qcd::cA) / (ends_ * range_);
  }

  /// How far the level falls until the next trial: a negative number.
  BT_KERNEL Real step(Real uniform) const { return meanStep_ * log(uniform); }

  BT_KERNEL Real ends() const { return ends_; }
  /// Of eta, for each end.
  BT_KERNEL Real range() const { return range_; }

  BT_KERNEL Trial<Real> at(Real level, Real forEnd, Real forEta) const {
    return atEnd(level, floor(forEnd * ends_), forEta);
  }

  BT_KERNEL Trial<Real> atEnd(Real level, Real end, Real forEta) const {
    const Ints<N> whole = convert<int>(end);
    const Ints<N> side = whole & 1;
    const Quad<Real> dipole = gatherQuad(store_.dipoles, (whole >> 1) * store_.stride + event_, 0);
    const Emitter<Real> emitter{dipole.a, select(side == 0, dipole.b, dipole.c),
                                select(side == 0, dipole.c, dipole.b),
                                (bitCast<int>(dipole.d) & (side + 1)) != 0};
    const Real eta = forEta * range_;
    const Real beyond = (eta - gluonRange_) * (1 / etaPerFlavour);
    const Real flavour = clamp(floor(beyond) + 1.0F, 0.0F, flavours_);
    return {emitter,          rules_.coupling.pt2At(level),        flavour, exp(eta),
            flavour - beyond, fma(end, Real{codesPerEnd}, flavour)};
  }

private:
  const ShowerRules& rules_;
  const ShowerStore& store_;
  Ints<N> event_;
  Real ends_, flavours_, gluonRange_, range_, meanStep_;
};

}  // namespace bt::detail
