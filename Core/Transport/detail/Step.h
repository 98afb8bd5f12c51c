#pragma once

// What the kernels of a lepton's step hand to one another within a round.

#include "Core/EmPhysics/LeptonStep.h"
#include "Core/Transport/detail/Flight.h"
#include "Core/Transport/detail/Round.h"

namespace bt::transport {

/// What the physics did to a lepton, besides changing its energy and direction.
template <class Real>
struct Outcome {
  ThreeVector<Real> shift;
  IntOf<Real> next;  ///< a List, or NuclearView::process
  Real deposit, elapsed, trueLength, range;
};

struct alignas(16) Step {
  enum { firstQuad, secondQuad, moveQuad };

  /// The outcome replaces the plan.
  union {
    em::StepPlan<float> plan;
    Outcome<float> outcome;
  };
  ThreeVector<float> offset;
  float moved;  ///< along the helix
};

/// One entry in each array for each lepton of the round.
struct Steps {
  Span<const int> slots;
  Span<Step> records;
  /// How far a plain cell lets the lepton be shifted after its move; negative if the move is in `flights`.
  Span<float> room;
  Span<Flight> flights;
};

template <class Real>
BT_KERNEL em::Lepton<Real> leptonOf(const Quad<Real>& motion, const Quad<Real>& name) {
  const IntOf<Real> state = bitCast<int>(name.d);
  return {motion.d, rowIn(state), kindIn(state) == Kind::positron};
}

/// In ns, at the speed of the step's start.
template <class Real>
BT_KERNEL Real timeFor(Real path, Real energy) {
  const Real kinetic = max(energy, em::lowestEnergy);
  const Real slowness = (kinetic + em::electronMass) / sqrt(kinetic * (kinetic + 2 * em::electronMass));
  return path * slowness * static_cast<float>(1 / constants::lightSpeed);
}

}  // namespace bt::transport
