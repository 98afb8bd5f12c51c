#pragma once

#include "Core/Compute/Items.h"
#include "Core/PhaseSpace/detail/Objects.h"

namespace bt::detail {

/// The rows of the table that passes from CollectPoints to WeighPoints.
struct PositionRows {
  enum ObjectRow { pt, rapidity, azimuth, perObject };
  static constexpr int boostCoordinate = 0;

  BT_KERNEL static int of(int object, ObjectRow row) { return 1 + perObject * object + row; }
};

/// Puts the points that passed the cuts into tables with one column for each, in their sorted order.
struct CollectPoints {
  static constexpr KernelInfo info{"phase_space", "CollectPoints", Lanes::floats, 4096};

  Shape shape;
  double measure;  ///< the powers of 2 pi and s
  int points, kept;
  Span<const int> order, choices;
  PointRecords records;
  Span<double> momenta, fractions;
  Span<double> weights;  ///< without the channels' densities
  Span<int> groups, terms;
  Span<float> positions;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const Ints<N> index = items.load(order);
    items.store(groups, gather(choices, index + Shape::groupChoice * points));
    items.store(terms, gather(choices, index + Shape::termChoice * points));

    const RecordLanes<N> own{shape, records, index};
    const PartonSystem<Real> whole = own.partonSystem();
    const Real firstEnergy = whole.fraction * (shape.state.sqrtS / 2);
    storeLeg(items, 0, {firstEnergy, {0.0, 0.0, firstEnergy}});
    storeLeg(items, 1, {whole.secondEnergy, {0.0, 0.0, -whole.secondEnergy}});
    items.store(fractions, whole.fraction);
    items.store(fractions, min(whole.secondEnergy * (2 / shape.state.sqrtS), Real{1}), kept);
    const Real forward = 0.5 * whole.growth;
    const Real backward = 0.5 / whole.growth;
    for (int leg = 2; leg < shape.legs(); ++leg) {
      const ConeMomentum<Real> k = own.leg(leg);
      const Real plus = forward * k.plus, minus = backward * k.minus;
      storeLeg(items, leg, {plus + minus, {k.px, k.py, plus - minus}});
    }

    Real weight = measure * whole.jacobian;
    for (int object = 0; object < shape.objects; ++object) {
      const ObjectPosition<Floats<N>> at = own.position(object);
      items.store(positions, at.pt, PositionRows::of(object, PositionRows::pt) * kept);
      items.store(positions, at.rapidity, PositionRows::of(object, PositionRows::rapidity) * kept);
      items.store(positions, at.azimuth, PositionRows::of(object, PositionRows::azimuth) * kept);
      if (object == 0) {
        items.store(positions, at.boostCoordinate, PositionRows::boostCoordinate * kept);
      }
      if (shape.objects > 1) {
        weight *= square(convert<double>(at.pt));
      }
    }
    items.store(weights, weight);
  }

private:
  template <int N>
  BT_KERNEL void storeLeg(Items<N> items, int leg, const FourVector<Doubles<N>>& momentum) const {
    items.store(momenta, momentum.e, 4 * leg * kept);
    items.store(momenta, momentum.p.x, (4 * leg + 1) * kept);
    items.store(momenta, momentum.p.y, (4 * leg + 2) * kept);
    items.store(momenta, momentum.p.z, (4 * leg + 3) * kept);
  }
};

}  // namespace bt::detail
