#pragma once

#include "Core/Compute/Items.h"
#include "Core/Compute/Random.h"
#include "Core/EmPhysics/LeptonInteractions.h"
#include "Core/EmPhysics/LeptonStep.h"
#include "Core/EmPhysics/PhotonInteractions.h"

namespace bt::em {

/// `lepton` stands for a photon too.
template <class Real, class Random>
BT_KERNEL FinalState<Real> interact(const EmView& view, int process, const Lepton<Real>& lepton,
                                    const ThreeVector<Real>& direction, Random& random) {
  const Photon<Real> photon{lepton.energy, lepton.couple};
  switch (process) {
    case Process::ionisation:
      return ionise(view, lepton, direction, random);
    case Process::bremsstrahlung:
      return radiate(view, lepton, direction, random);
    case Process::annihilation:
      return annihilate(lepton.energy, direction, random);
    case Process::photoelectric:
      return absorbPhoton(view, photon, direction, random);
    case Process::compton:
      return scatterCompton(photon.energy, direction, random);
    case Process::pairProduction:
      return producePair(view, photon, direction, random);
    case Process::rayleigh:
      return scatterRayleigh(view, photon, direction, random);
    default:
      return annihilateAtRest<Real>(random);
  }
}

/// Particles that all fly in one direction.
struct Beam {
  EmView view;
  Span<const float> energy;
  Span<const int> couple, positron;
  ThreeVector<float> direction;

  template <int N>
  BT_KERNEL Lepton<Floats<N>> lepton(Items<N> items) const {
    return {items.load(energy), items.load(couple), items.load(positron) > 0};
  }

  template <int N>
  BT_KERNEL RandomStream<Floats<N>> random(Items<N> items) const {
    return RandomStream<Floats<N>>{RandomKey<N>{{{bitCast<std::uint32_t>(items.index()), 1U, 2U, 3U}}}};
  }

  /// `out` holds one column after the other.
  template <int N, int Columns>
  BT_KERNEL void store(Items<N> items, Span<float> out, const Floats<N> (&values)[Columns]) const {
    for (int column = 0; column < Columns; ++column) {
      items.store(out, values[column], column * energy.size());
    }
  }
};

struct Interact {
  static constexpr KernelInfo info{"em_physics_test", "Interact"};
  static constexpr int columns = 9;
  Beam beam;
  int process;
  Span<float> out;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    auto random = beam.random(items);
    const ThreeVector<Floats<N>> direction{beam.direction.x, beam.direction.y, beam.direction.z};
    const auto [first, second, deposit] = interact(beam.view, process, beam.lepton(items), direction, random);
    const Floats<N> values[columns]{first.energy,       first.direction.x,  first.direction.y,
                                    first.direction.z,  second.energy,      second.direction.x,
                                    second.direction.y, second.direction.z, deposit};
    beam.store(items, out, values);
  }
};

/// A first step, with a boundary at `room` ahead.
struct Step {
  static constexpr KernelInfo info{"em_physics_test", "Step"};
  static constexpr int columns = 11;
  Beam beam;
  float safety, room;
  Span<float> out;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    auto random = beam.random(items);
    const Lepton<Real> lepton = beam.lepton(items);
    StepMemory<Real> memory{0.0F, 0.0F};
    const StepPlan<Real> plan = planStep(beam.view, lepton, safety, memory, random);
    const Real moved = min(plan.geometricLength, room);
    const ThreeVector<Real> direction{beam.direction.x, beam.direction.y, beam.direction.z};
    const StepResult<Real> end = finishStep(beam.view, lepton, direction, memory, plan, moved, random);
    const ThreeVector<Real> shift = shiftWithin(end.shift, safety);
    const Real values[columns]{end.energy,
                               end.direction.x,
                               end.direction.y,
                               end.direction.z,
                               end.deposit,
                               shift.x,
                               shift.y,
                               shift.z,
                               end.trueLength,
                               moved,
                               convert<float>(end.process)};
    beam.store(items, out, values);
  }
};

}  // namespace bt::em
