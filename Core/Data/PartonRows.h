#pragma once

// Internal: for stages that end an event's final partons in one vertex, and add the rows that start there.

#include "Core/Compute/ItemLoops.h"
#include "Core/Data/ParticleSpans.h"

namespace bt::detail {

/// Copies `count` rows. The final ones that have colour now end in `vertex`.
template <int N>
BT_KERNEL void copyEndingPartons(const ParticlesIn& from, int fromRow, const ParticlesOut& to, int toRow,
                                 int count, int vertex) {
  forEachStretch<N>(
      count, [&]<int M>(Items<M> rows) __attribute__((always_inline)) {
        const auto copy = [&](auto source, auto target) {
          const auto values = rows.load(source, fromRow);
          rows.store(target, values, toRow);
          return values;
        };
        copy(from.pdgId, to.pdgId);
        copy(from.charge, to.charge);
        copy(from.px, to.px);
        copy(from.py, to.py);
        copy(from.pz, to.pz);
        copy(from.mass, to.mass);
        copy(from.x, to.x);
        copy(from.y, to.y);
        copy(from.z, to.z);
        copy(from.time, to.time);
        copy(from.parent, to.parent);
        const Ints<M> tags = copy(from.colour, to.colour) | copy(from.anticolour, to.anticolour);
        const Ints<M> status = rows.load(from.status, fromRow);
        const auto ends = status == ParticleStatus::final && tags != 0;
        rows.store(to.status, select(ends, Ints<M>{ParticleStatus::intermediate}, status), toRow);
        rows.store(to.endVertex, select(ends, Ints<M>{vertex}, rows.load(from.endVertex, fromRow)), toRow);
      });
}

/// What the final particles from one vertex have in common.
class Origin {
public:
  /// `vertex` counts from the event's first row.
  BT_KERNEL Origin(const ParticlesIn& particles, int firstRow, int vertex)
      : x_{particles.x[firstRow + vertex]},
        y_{particles.y[firstRow + vertex]},
        z_{particles.z[firstRow + vertex]},
        time_{particles.time[firstRow + vertex]},
        vertex_{vertex} {}

  template <int N>
  BT_KERNEL void store(Items<N> rows, const ParticlesOut& to, int offset) const {
    rows.store(to.status, ParticleStatus::final, offset);
    rows.store(to.x, x_, offset);
    rows.store(to.y, y_, offset);
    rows.store(to.z, z_, offset);
    rows.store(to.time, time_, offset);
    rows.store(to.parent, vertex_, offset);
    rows.store(to.endVertex, -1, offset);
  }

private:
  double x_, y_, z_, time_;
  int vertex_;
};

}  // namespace bt::detail
