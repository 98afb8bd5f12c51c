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

/// Between the two halves of finishStep.
template <class Real>
struct StepLoss {
  Real energy;  ///< 0 if the lepton has stopped
  Real trueLength;
  Real meanEnergy, transportLength, endTransportLength;
  Real shift;      ///< its length in Urban's model
  Real rateBound;  ///< 0 unless an interaction may follow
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
  const Real free = -quickLog(flat.value[0]) / start.rateBound;
  Real path = min(min(free, detail::lossStepLimit(start.range)), detail::longestStep);

  const Quad<Real> constants =
      recordsAt(view.constants, lepton.row()).floats(detail::LeptonConstants::limitQuad);
  const auto fast = lepton.energy > detail::wentzelEnergy;
  const auto enclosed = start.range * constants.a < safety || (path == start.range && path < safety);
  const auto limited = !(enclosed || fast);
  const auto fresh = limited && memory.limit == 0.0F;
  const StepMemory<Real> first = detail::firstStepLimits(lepton.energy, start, constants);
  memory = {select(fresh, first.limit, memory.limit), select(fresh, first.shortest, memory.shortest)};
  const Real gaussian = fma(flat.value[1] + flat.value[2] + flat.value[3], 2.0F, -3.0F);  // nearly
  path = select(limited, detail::withinScatteringLimit(path, memory, safety, gaussian), path);
  if (any(fast)) {
    const Real longest = recordsAt(view.constants, lepton.row()).floats(detail::LeptonConstants::splitQuad).b;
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

/// The first half of finishStep.
template <RealLane Real, class Random>
BT_KERNEL StepLoss<Real> loseEnergy(const EmView& view, const Lepton<Real>& lepton,
                                    const StepPlan<Real>& plan, Same<Real> moved, Random& random) {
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

  const Quad<Real> constants =
      recordsAt(view.constants, lepton.row()).floats(detail::LeptonConstants::lossQuad);
  const Real largest = min(select(lepton.positron, lepton.energy, 0.5F * lepton.energy), constants.a);
  const detail::LossUniforms<Real> flat{
      detail::fineUniform(bits.word[3]), coarse(0), coarse(1), coarse(2), coarse(3), coarse(4)};
  const Real loss = detail::fluctuate(mean.loss, largest, constants.c, flat, goesOn, random);
  const Real left = detail::splitExactly(lepton.energy, loss, coarse(5)).rest;
  const auto survives = goesOn && left > lowestEnergy;
  return {select(survives, left, 0.0F),
          path,
          lepton.energy - mean.loss,
          plan.transportLength,
          mean.transportLength,
          plan.shiftFactor * sqrt(max((path - moved) * (path + moved), 0.0F)),
          select(survives && !cutShort, plan.rateBound, 0.0F)};
}

/// The second half.
template <RealLane Real, class Random>
BT_KERNEL StepResult<Real> scatter(const EmView& view, const Lepton<Real>& lepton,
                                   const ThreeVector<Real>& direction, const StepMemory<Real>& memory,
                                   const StepLoss<Real>& loss, Random& random) {
  using Int = IntOf<Real>;
  const auto bits = random.block(MaskOf<Real>{true});
  const Real forAngle = detail::fineUniform(bits.word[0]);
  const Real forShift = detail::coarseUniform(bits.word[1], 0);
  const auto survives = loss.energy > 0.0F;

  // The integral approach: the distance was drawn with a bound, and the rates at the end decide.
  Int process = select(lepton.positron && !survives, Int{Process::annihilationAtRest}, Int{Process::none});
  if (const auto candidate = loss.rateBound > 0.0F; any(candidate)) {
    const LeptonRates<Real> rates =
        leptonRates(view, Lepton<Real>{loss.energy, lepton.couple, lepton.positron});
    const Real pick = detail::fineUniform(bits.word[2]) * max(loss.rateBound, rates.total());
    process = select(candidate, rates.choose(pick), process);
  }

  const auto fast = lepton.energy > detail::wentzelEnergy;
  detail::Deflection<Real> turn{0.0F, 0.0F, 0.0F};
  if (any(survives && !fast)) {
    const detail::Passage<Real> passage{loss.trueLength, lepton.energy, loss.meanEnergy, loss.transportLength,
                                        loss.endTransportLength};
    const Real versine = detail::sampleUrbanVersine(view, lepton, passage, memory.shortest,
                                                    detail::fineUniform(bits.word[3]), forAngle);
    turn = detail::withUrbanShift(versine, loss.shift, forShift);
  }
  if (any(fast)) {
    const detail::Deflection<Real> small =
        detail::sampleWentzel(view, lepton, loss.trueLength, forAngle, forShift, fast, random);
    turn = {select(fast, small.versine, turn.versine), select(fast, small.shiftWith, turn.shiftWith),
            select(fast, small.shiftAcross, turn.shiftAcross)};
  }
  const detail::Plane<Real> plane{direction, detail::coarseUniform(bits.word[1], 1)};
  const ThreeVector<Real> turned = plane.turnedBy(1.0F - turn.versine, detail::sineOfVersine(turn.versine));
  const ThreeVector<Real> shift =
      addScaled(turn.shiftWith, plane.sideways, turn.shiftAcross * cross(direction, plane.sideways));
  return {loss.energy,
          lepton.energy - loss.energy,
          loss.trueLength,
          select(survives, turned, direction),
          select(survives, shift, ThreeVector<Real>{0.0F, 0.0F, 0.0F}),
          process};
}

/// `moved` is the plan's geometric length, or less if a boundary came first. `direction` is that after the
/// move, and `memory` is as planStep left it.
template <RealLane Real, class Random>
BT_KERNEL StepResult<Real> finishStep(const EmView& view, const Lepton<Real>& lepton,
                                      const ThreeVector<Real>& direction, const StepMemory<Real>& memory,
                                      const StepPlan<Real>& plan, Same<Real> moved, Random& random) {
  const StepLoss<Real> loss = loseEnergy(view, lepton, plan, moved, random);
  return scatter(view, lepton, direction, memory, loss, random);
}

/// The shift to apply, given the safety at the step's end: shortened so that it crosses no boundary.
template <RealLane Real>
BT_KERNEL ThreeVector<Real> shiftWithin(const ThreeVector<Real>& shift, Same<Real> safety) {
  return min(0.99F * max(safety, 0.0F) / length(shift), 1.0F) * shift;
}

}  // namespace bt::em
