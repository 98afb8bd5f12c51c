#pragma once

// One step of an electron or a positron: planStep, then the geometry, then finishStep. The limits are those
// of Geant4's standard physics, whose parameters belong to the models: they decide how much energy crosses a
// boundary. FinalState.h says what `Random` is.

#include "Core/EmPhysics/LeptonProperties.h"
#include "Core/EmPhysics/detail/Fluctuations.h"
#include "Core/EmPhysics/detail/WentzelScattering.h"

namespace bt::em {

/// What a track keeps from its first step in a volume. Set both to 0 at its birth and at each boundary.
template <class Real>
struct StepMemory {
  Real limit, shortest;
};

/// Only `geometricLength` concerns the caller, who hands the whole on to finishStep.
template <class Real>
struct StepPlan {
  Real geometricLength;  ///< how far to move: straight on, or along the helix in a field
  Real trueLength;
  Real range, stoppingPower, transportLength;
  Real shrinking;    ///< share by which the transport length falls per mm
  Real rateBound;    ///< 0 unless the step ends where an interaction may happen
  Real shiftFactor;  ///< 0 if the lepton cannot reach a boundary
};

template <class Real>
struct StepResult {
  Real energy;   ///< 0 if the lepton has stopped
  Real deposit;  ///< with `energy`, exactly the energy before
  Real trueLength;
  ThreeVector<Real> direction;
  ThreeVector<Real> shift;  ///< across the step; see shiftWithin
  IntOf<Real> process;      ///< what happens at the end, maybe Process::none
};

namespace detail {

/// Keeps the arithmetic of a step in a vacuum finite.
inline constexpr float longestStep = 1e12F;

/// A fifth of the range, easing to all of it at 1 mm.
template <RealLane Real>
BT_KERNEL Real lossStepLimit(Real range) {
  return select(range > 1.0F, fma(range, 0.2F, 1.6F - 0.8F / range), range);
}

/// Urban's limit at a track's first step in a volume: a share of its range or its transport length.
template <RealLane Real>
BT_KERNEL StepMemory<Real> firstStepLimits(Real energy, const Slowing<Real>& start,
                                           const Quad<Real>& constants) {
  constexpr float rangeFactor = 0.04F;
  const Real transport = min(start.transportLength, longestStep);
  const Real factor = rangeFactor * max(fma(transport, 0.25F, 0.75F), 1.0F);
  return {factor * max(min(start.range, longestStep), transport),
          max(shortestStep(energy, transport, constants), 1e-8F)};
}

/// Shortens a path to that limit, or to most of the safety if that is more. A tenth of `gaussian` blurs it.
template <RealLane Real>
BT_KERNEL Real withinScatteringLimit(Real path, const StepMemory<Real>& memory, Real safety, Real gaussian) {
  constexpr float safetyFactor = 0.6F;
  const Real limit = max(max(memory.limit, safetyFactor * safety), memory.shortest);
  return select(limit < path, min(path, fma(0.1F * gaussian, limit - memory.shortest, limit)), path);
}

}  // namespace detail

/// `safety` is a distance within which there is no boundary, and 0 on one. A safety that is too small costs
/// steps; Geant4's is the distance to the nearest surface, or near it.
template <RealLane Real, class Random>
BT_KERNEL StepPlan<Real> planStep(const EmView& view, const Lepton<Real>& lepton, Same<Real> safety,
                                  StepMemory<Real>& memory, Random& random) {
  const auto flat = random.uniforms(MaskOf<Real>{true});
  const Slowing<Real> start = slowing(view, lepton);
  // The distance to an interaction has no memory, so each step draws its own.
  const Real free = -detail::quickLog(flat.value[0]) / start.rateBound;
  Real path = min(min(free, detail::lossStepLimit(start.range)), detail::longestStep);

  const Quad<Real> constants = gatherQuad(view.constants, lepton.row(), detail::LeptonConstants::limitQuad);
  const auto fast = lepton.energy > detail::wentzelEnergy;
  const auto enclosed = start.range * constants.a < safety || (path == start.range && path < safety);
  const auto limited = !(enclosed || fast);
  const auto fresh = limited && memory.limit == 0.0F;
  const StepMemory<Real> first = detail::firstStepLimits(lepton.energy, start, constants);
  memory = {select(fresh, first.limit, memory.limit), select(fresh, first.shortest, memory.shortest)};
  const Real gaussian = fma(flat.value[1] + flat.value[2] + flat.value[3], 2.0F, -3.0F);  // nearly
  path = select(limited, detail::withinScatteringLimit(path, memory, safety, gaussian), path);
  if (any(fast)) {
    const Real longest = gatherQuad(view.constants, lepton.row(), detail::LeptonConstants::splitQuad).b;
    path = select(fast, min(path, longest), path);
  }

  // Over a short path the transport length is constant. A slow lepton's is proportional to its range.
  const auto slows = path >= 0.05F * start.range;
  const auto lookedUp = slows && lepton.energy >= electronMass && path < start.range;
  Real shrinking = select(slows, 1.0F / start.range, 0.0F);
  if (any(lookedUp)) {
    const Real end = slowedBy(view, lepton, start, min(path, 0.99F * start.range)).transportLength;
    shrinking = select(lookedUp, max(1.0F - end / start.transportLength, 0.0F) / path, shrinking);
  }
  return {detail::geometricLength(path, start.transportLength, shrinking),
          path,
          start.range,
          start.stoppingPower,
          start.transportLength,
          shrinking,
          select(path == free, start.rateBound, 0.0F),
          select(enclosed, Real{0}, Real{0.73F})};
}

/// Whether a lepton with that range is still moving after the path.
template <RealLane Real>
BT_KERNEL MaskOf<Real> outlasts(const Lepton<Real>& lepton, Same<Real> path, Same<Real> range) {
  return path < range && lepton.energy > lowestEnergy;
}

/// `moved` is the plan's geometric length, or less if a boundary came first. `direction` is that after the
/// move, and `memory` is as planStep left it.
template <RealLane Real, class Random>
BT_KERNEL StepResult<Real> finishStep(const EmView& view, const Lepton<Real>& lepton,
                                      const ThreeVector<Real>& direction, const StepMemory<Real>& memory,
                                      const StepPlan<Real>& plan, Same<Real> moved, Random& random) {
  using Int = IntOf<Real>;
  const auto fine = random.uniforms(MaskOf<Real>{true});
  const auto bits = random.block(MaskOf<Real>{true});
  const auto coarse = [&](int half) { return detail::coarseUniform(bits.word[half / 2], half % 2); };
  const auto cutShort = moved < plan.geometricLength;
  Real path = plan.trueLength;
  if (any(cutShort)) {
    path = select(cutShort, min(detail::trueLength(moved, plan.transportLength, plan.shrinking), path), path);
  }
  const auto goesOn = outlasts(lepton, path, plan.range);
  const Slowed<Real> mean =
      slowedBy(view, lepton, Slowing<Real>{plan.range, plan.stoppingPower, plan.transportLength, 0.0F}, path);

  const Quad<Real> constants = gatherQuad(view.constants, lepton.row(), detail::LeptonConstants::lossQuad);
  const Real largest = min(select(lepton.positron, lepton.energy, 0.5F * lepton.energy), constants.a);
  const detail::LossUniforms<Real> forLoss{fine.value[2], coarse(0), coarse(1),
                                           coarse(2),     coarse(3), coarse(4)};
  const Real loss = detail::fluctuate(mean.loss, largest, constants.c, forLoss, goesOn, random);
  const detail::Parts<Real> parts = detail::splitExactly(lepton.energy, loss, coarse(5));
  const auto survives = goesOn && parts.rest > lowestEnergy;

  const auto fast = lepton.energy > detail::wentzelEnergy;
  detail::Deflection<Real> turn{0.0F, 0.0F, 0.0F};
  if (any(goesOn && !fast)) {
    const detail::Passage<Real> passage{path, lepton.energy, lepton.energy - mean.loss, plan.transportLength,
                                        mean.transportLength};
    turn = detail::withUrbanShift(
        detail::sampleUrbanVersine(view, lepton, passage, memory.shortest, fine.value[0], fine.value[1]),
        plan.shiftFactor * sqrt(max((path - moved) * (path + moved), 0.0F)), coarse(6));
  }
  if (any(fast)) {
    const detail::Deflection<Real> small =
        detail::sampleWentzel(view, lepton, path, fine.value[1], coarse(6), fast, random);
    turn = {select(fast, small.versine, turn.versine), select(fast, small.shiftWith, turn.shiftWith),
            select(fast, small.shiftAcross, turn.shiftAcross)};
  }
  const detail::Plane<Real> plane{direction, coarse(7)};
  const ThreeVector<Real> turned = plane.turnedBy(1.0F - turn.versine, detail::sineOfVersine(turn.versine));
  const ThreeVector<Real> shift =
      addScaled(turn.shiftWith, plane.sideways, turn.shiftAcross * cross(direction, plane.sideways));

  // The integral approach: the distance was drawn with a bound, and the rates at the end decide.
  Int process = select(lepton.positron && !survives, Int{Process::annihilationAtRest}, Int{Process::none});
  const auto candidate = survives && !cutShort && plan.rateBound > 0.0F;
  if (any(candidate)) {
    const LeptonRates<Real> rates =
        leptonRates(view, Lepton<Real>{parts.rest, lepton.couple, lepton.positron});
    process = select(candidate, rates.choose(fine.value[3] * max(plan.rateBound, rates.total())), process);
  }
  return {select(survives, parts.rest, 0.0F),
          select(survives, parts.part, lepton.energy),
          path,
          select(goesOn, turned, direction),
          select(goesOn, shift, ThreeVector<Real>{0.0F, 0.0F, 0.0F}),
          process};
}

/// The shift to apply, given the safety at the step's end: shortened so that it crosses no boundary.
template <RealLane Real>
BT_KERNEL ThreeVector<Real> shiftWithin(const ThreeVector<Real>& shift, Same<Real> safety) {
  return min(0.99F * max(safety, 0.0F) / length(shift), 1.0F) * shift;
}

}  // namespace bt::em
