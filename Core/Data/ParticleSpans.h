#pragma once

// Internal: the columns of Particles as kernels see them.

#include "Core/Compute/Queue.h"
#include "Core/Data/Particles.h"

namespace bt::detail {

/// One row of Particles.
struct ParticleRow {
  int pdgId = 0;
  int status = ParticleStatus::final;
  float charge = 0;
  double px = 0, py = 0, pz = 0, mass = 0;
  double x = 0, y = 0, z = 0, time = 0;
  int parent = -1, endVertex = -1;
  int colour = 0, anticolour = 0;
};

template <class Int, class Float, class Double>
struct ParticleSpans {
  Span<Int> pdgId, status;
  Span<Float> charge;
  Span<Double> px, py, pz, mass, x, y, z, time;
  Span<Int> parent, endVertex, colour, anticolour;

  BT_KERNEL ParticleRow get(int row) const {
    return {pdgId[row], status[row], charge[row],    px[row],     py[row],
            pz[row],    mass[row],   x[row],         y[row],      z[row],
            time[row],  parent[row], endVertex[row], colour[row], anticolour[row]};
  }

  BT_KERNEL void set(int row, const ParticleRow& particle) const {
    pdgId[row] = particle.pdgId;
    status[row] = particle.status;
    charge[row] = particle.charge;
    px[row] = particle.px;
    py[row] = particle.py;
    pz[row] = particle.pz;
    mass[row] = particle.mass;
    x[row] = particle.x;
    y[row] = particle.y;
    z[row] = particle.z;
    time[row] = particle.time;
    parent[row] = particle.parent;
    endVertex[row] = particle.endVertex;
    colour[row] = particle.colour;
    anticolour[row] = particle.anticolour;
  }
};

using ParticlesIn = ParticleSpans<const int, const float, const double>;
using ParticlesOut = ParticleSpans<int, float, double>;

inline ParticlesIn readParticles(Queue& queue, const Particles& from) {
  return {from.pdgId.on(queue),     from.status.on(queue), from.charge.on(queue),    from.px.on(queue),
          from.py.on(queue),        from.pz.on(queue),     from.mass.on(queue),      from.x.on(queue),
          from.y.on(queue),         from.z.on(queue),      from.time.on(queue),      from.parent.on(queue),
          from.endVertex.on(queue), from.colour.on(queue), from.anticolour.on(queue)};
}

/// Gives every column but the offsets `rows` undefined elements, for kernels to fill.
inline ParticlesOut resetParticles(Queue& queue, Particles& to, std::int64_t rows) {
  return {to.pdgId.reset(queue, rows),     to.status.reset(queue, rows), to.charge.reset(queue, rows),
          to.px.reset(queue, rows),        to.py.reset(queue, rows),     to.pz.reset(queue, rows),
          to.mass.reset(queue, rows),      to.x.reset(queue, rows),      to.y.reset(queue, rows),
          to.z.reset(queue, rows),         to.time.reset(queue, rows),   to.parent.reset(queue, rows),
          to.endVertex.reset(queue, rows), to.colour.reset(queue, rows), to.anticolour.reset(queue, rows)};
}

}  // namespace bt::detail
