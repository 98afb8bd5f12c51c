#pragma once

#include "Core/Amplitude/detail/ColourSums.h"
#include "Core/Amplitude/detail/ExternalStates.h"
#include "Core/Amplitude/detail/Propagators.h"
#include "Core/Amplitude/detail/RelationSteps.h"
#include "Core/Compute/Items.h"

namespace bt::amplitude {

/// A program with its input and output.
struct Interpreter {
  Span<const Instruction> instructions;
  Span<const ColourEntry> colour;
  Span<const Indices> indices;
  Span<const double> momenta;  ///< as in PointMomenta
  int stride = 0;
  int count = 0;
  Span<const int> terms;
  Span<double> results;  ///< [row * resultStride + point]
  int resultStride = 0;
  bool repairs = false;  ///< only points with a negative result need the program

  template <int N, int Stride>
  BT_KERNEL void run(Items<N> points, Slots<N, Stride> slots) const {
    if (repairs && !any(points.load(results) < 0.0)) {
      return;
    }
    const Instruction* const end = instructions.data() + instructions.size();
    for (const Instruction* step = instructions.data(); step != end; ++step) {
      execute(*step, points, slots);
    }
  }

private:
  template <int N, int Stride>
  BT_KERNEL void execute(const Instruction& step, Items<N> points, Slots<N, Stride> slots) const {
    switch (step.operation) {
      case Operation::loadMomentum:
        return loadMomentum(step, points, slots + step.out);
      case Operation::addMomenta:
        return (slots + step.out).set((slots + step.in[0]).vector() + (slots + step.in[1]).vector());
      case Operation::polarisations:
      case Operation::sampledPolarisation:
        return setPolarisations(step, points, slots);
      case Operation::weylSpinors:
        return setWeylSpinors(slots + step.out, (slots + step.in[0]).vector());
      case Operation::diracSpinors:
        return setDiracSpinors(slots + step.out, (slots + step.in[0]).vector(), step.values[0],
                               step.values[1]);
      case Operation::pole:
        return pole(slots, step);
      case Operation::coupling:
        return coupling(slots, step);
      case Operation::foldCouplings:
        return foldCouplings(slots, step);
      case Operation::applyCoupling:
        return applyCoupling(slots, step);
      case Operation::scaleVectors:
        return scaleVectors(slots, step);
      case Operation::topPropagator:
        return topPropagator(slots, step);
      case Operation::slash:
        return step.adds ? slash<true>(slots, step) : slash<false>(slots, step);
      case Operation::complexSlash:
        return step.adds ? complexSlash<true>(slots, step) : complexSlash<false>(slots, step);
      case Operation::source:
        return step.adds ? source<true>(slots, step) : source<false>(slots, step);
      case Operation::threeGluons:
        return step.adds ? threeGluons<true>(slots, step) : threeGluons<false>(slots, step);
      case Operation::fourGluons:
        return step.adds ? fourGluons<true>(slots, step) : fourGluons<false>(slots, step);
      case Operation::vectorProduct:
        return step.adds ? vectorProduct<true>(slots, step) : vectorProduct<false>(slots, step);
      case Operation::spinorProduct:
        return step.adds ? spinorProduct<true>(slots, step) : spinorProduct<false>(slots, step);
      case Operation::invariants:
        return invariants(slots, step, indices);
      case Operation::relate:
        return relate(slots, step, indices);
      case Operation::triangulate:
        return triangulate(slots, step, indices);
      case Operation::checkRelations:
        return checkRelations(slots, step, indices);
      case Operation::distrust:
        return slots.set(step.out, select(slots[step.in[0]] <= 0.0, slots[step.out], -1.0));
      case Operation::repair:
        return points.store(results,
                            select(points.load(results) < 0.0, slots[step.in[0]], points.load(results)));
      case Operation::butterflies:
        return butterflies(slots, step);
      case Operation::sumSquares:
        return sumSquares(slots, step, colour);
      case Operation::clear:
        for (int slot = 0; slot < step.numbers[0]; ++slot) {
          slots.set(step.out + slot, 0.0);
        }
        return;
      case Operation::emit:
        for (int slot = 0; slot < step.numbers[0]; ++slot) {
          points.store(results, slots[step.in[0] + slot], (step.numbers[1] + slot) * resultStride);
        }
        return;
    }
  }

  template <int N, int Stride>
  BT_KERNEL void loadMomentum(const Instruction& step, Items<N> points, Slots<N, Stride> out) const {
    const Doubles<N> sign{step.values[0]};
    const int firstRow = 4 * step.numbers[0];
    BT_UNROLL
    for (int component = 0; component < 4; ++component) {
      out.set(component, sign * points.load(momenta, (firstRow + component) * stride));
    }
  }

  template <int N, int Stride>
  BT_KERNEL void setPolarisations(const Instruction& step, Items<N> points, Slots<N, Stride> slots) const {
    const auto both = linearPolarisations((slots + step.in[0]).vector());
    const auto out = slots + step.out;
    if (step.operation == Operation::polarisations) {
      out.set(both.polar);
      (out + 4).set(both.azimuthal);
    } else {
      const Doubles<N> bit = convert<double>((points.load(terms) >> step.numbers[0]) & 1);
      out.set(select(bit > 0.0, both.azimuthal, both.polar));
    }
  }
};

}  // namespace bt::amplitude
