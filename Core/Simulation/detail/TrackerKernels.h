#pragma once

// Hits are made in no particular order, each with a random ticket, and then sorted by event, layer and
// ticket.

#include "Core/Compute/Atomic.h"
#include "Core/Simulation/detail/Navigator.h"
#include "Core/Simulation/detail/Streams.h"
#include "Core/Tracking/Material.h"

namespace bt::detail {

struct LooseHit {
  int cell;  ///< event * layers + layer
  std::uint32_t ticket;
  int particle;  ///< negative for noise, and then different for each hit
  int order;
  float x, y, z;
  float trueX, trueY, trueZ;
  float px, py, pz;

  BT_KERNEL bool comesBefore(const LooseHit& other) const {
    return ticket != other.ticket ? ticket < other.ticket : particle < other.particle;
  }
};

/// The unit vector away from the beam; along x on the beam itself.
BT_KERNEL SinCos<double> radialAt(double x, double y) {
  const double radius = sqrt(x * x + y * y);
  return radius > 0 ? SinCos<double>{y / radius, x / radius} : SinCos<double>{0, 1};
}

/// Scatters and slows the particle in a layer. False if it stops there.
BT_KERNEL bool passThrough(const Layer& layer, double mass, RandomStream<double>& random, TrueState& state) {
  if (layer.radiationLengths == 0 && layer.xi == 0) {
    return true;
  }
  constexpr double flattestIncidence = 1e-3;
  const double alongNormal = layer.kind == LayerKind::barrel
                                 ? state.outwardness() / sqrt(state.radiusSquared())
                                 : abs(state.cotTheta);
  const double thickness = 1 / max(alongNormal / state.stretch(), flattestIncidence);
  const double momentum = state.pt * state.stretch();
  const double energy = sqrt(momentum * momentum + mass * mass);

  const double width =
      abs(state.charge) * scatteringWidth(momentum, momentum / energy, thickness * layer.radiationLengths);
  const double loss =
      layer.xi > 0 ? square(state.charge) * meanEnergyLoss(momentum, mass, thickness * layer.xi) : 0;
  if (!(energy - loss > mass)) {
    return false;
  }
  const auto angles = random.gaussians();
  state.deflect(width * angles.first, width * angles.second,
                sqrt(momentum * momentum - loss * (2 * energy - loss)));
  return true;
}

struct FollowParticles {
  static constexpr KernelInfo info{"simulation", "FollowParticles", Lanes::one, 256};
  SurfacesView surfaces;
  RandomKey<> key;
  Span<const std::uint64_t> events;
  double inefficiency;
  Span<const int> offsets, status;
  Span<const float> charge;
  Span<const double> px, py, pz, mass, x, y, z;

  Span<LooseHit> hits;
  Span<std::int64_t> count;  ///< goes on counting when `hits` is full

  BT_KERNEL void operator()(int row) const {
    if (status[row] != 1 || charge[row] == 0) {
      return;
    }
    const int event = rowOf(offsets, row);
    const int particle = row - offsets[event];
    auto random = streamFor(key, events[event], StreamKind::path, particle);
    TrueState state{.x = x[row], .y = y[row], .z = z[row], .charge = charge[row]};
    state.setMomentum(px[row], py[row], pz[row]);

    Navigator navigator{surfaces, state};
    int order = 0;
    for (int layer = navigator.toNextLayer(state); layer >= 0; layer = navigator.toNextLayer(state)) {
      LooseHit hit = measure(surfaces.layers[layer], state, random);
      const RandomBlock<1> chance = random.block();
      if (openUnit<1>(chance.word[0], chance.word[1]) > inefficiency) {
        hit.cell = event * surfaces.layers.size() + layer;
        hit.ticket = chance.word[2];
        hit.particle = particle;
        hit.order = order++;
        if (const std::int64_t slot = fetchAdd(count[0], 1); slot < hits.size()) {
          hits[static_cast<int>(slot)] = hit;
        }
      }
      if (!passThrough(surfaces.layers[layer], mass[row], random, state)) {
        return;
      }
    }
  }

private:
  BT_KERNEL static LooseHit measure(const Layer& layer, const TrueState& state,
                                    RandomStream<double>& random) {
    const auto inPlane = random.gaussians();
    const double alongZ = layer.sigmaZ * random.gaussian();
    const double alongTangent = layer.sigmaRPhi * inPlane.first;
    const double alongRadius = layer.sigmaR * inPlane.second;
    const SinCos<double> radial = radialAt(state.x, state.y);
    return {.x = static_cast<float>(state.x + alongRadius * radial.cos - alongTangent * radial.sin),
            .y = static_cast<float>(state.y + alongRadius * radial.sin + alongTangent * radial.cos),
            .z = static_cast<float>(state.z + alongZ),
            .trueX = static_cast<float>(state.x),
            .trueY = static_cast<float>(state.y),
            .trueZ = static_cast<float>(state.z),
            .px = static_cast<float>(state.pt * state.cosPhi),
            .py = static_cast<float>(state.pt * state.sinPhi),
            .pz = static_cast<float>(state.pt * state.cotTheta)};
  }
};

struct MakeNoise {
  static constexpr KernelInfo info{"simulation", "MakeNoise", Lanes::one, 2048};
  Span<const Layer> layers;
  RandomKey<> key;
  Span<const std::uint64_t> events;
  int perLayer;
  Span<LooseHit> hits;

  BT_KERNEL void operator()(int item) const {
    const int cell = item / perLayer;
    const int inEvent = item % (perLayer * layers.size());
    const Layer& layer = layers[cell % layers.size()];
    auto random = streamFor(key, events[cell / layers.size()], StreamKind::noise, inEvent);
    const auto [forPhi, forPlace] = random.uniforms().value;
    const SinCos<double> phi = sinCos(2 * pi<double> * forPhi);
    const bool barrel = layer.kind == LayerKind::barrel;
    const double radius =
        barrel ? between(layer.rMin, layer.rMax, 0.5)
               : sqrt(between(square<double>(layer.rMin), square<double>(layer.rMax), forPlace));
    hits[item] = {.cell = cell,
                  .ticket = random.block().word[0],
                  .particle = -1 - inEvent,
                  .x = static_cast<float>(radius * phi.cos),
                  .y = static_cast<float>(radius * phi.sin),
                  .z = static_cast<float>(between(layer.zMin, layer.zMax, barrel ? forPlace : 0.5))};
  }
};

struct CountCells {
  static constexpr KernelInfo info{"simulation", "CountCells", Lanes::one, 65536};
  Span<const LooseHit> hits;
  Span<int> counts;

  BT_KERNEL void operator()(int item) const { fetchAdd(counts[hits[item].cell], 1); }
};

/// A cell has as many buckets as hits, so sorting within a bucket takes constant time on average.
struct ChooseBuckets {
  static constexpr KernelInfo info{"simulation", "ChooseBuckets", Lanes::one, 32768};
  Span<const LooseHit> hits;
  Span<const int> cellOffsets;
  Span<int> buckets;

  BT_KERNEL void operator()(int item) const {
    const LooseHit& hit = hits[item];
    const auto size = static_cast<std::uint64_t>(cellOffsets[hit.cell + 1] - cellOffsets[hit.cell]);
    buckets[item] = cellOffsets[hit.cell] + static_cast<int>((size * hit.ticket) >> 32);
  }
};

struct WriteHits {
  static constexpr KernelInfo info{"simulation", "WriteHits", Lanes::one};
  Span<const Layer> layers;
  Span<const LooseHit> hits;
  Span<const int> buckets, bucketOffsets, byBucket;

  Span<int> layer;
  Span<float> x, y, z, xx, xy, yy, zz;
  Span<int> particle, order;
  Span<float> trueX, trueY, trueZ, px, py, pz;

  BT_KERNEL void operator()(int place) const {
    const LooseHit& hit = hits[byBucket[place]];
    const int bucket = buckets[byBucket[place]];
    int row = bucketOffsets[bucket];
    for (int other = bucketOffsets[bucket]; other < bucketOffsets[bucket + 1]; ++other) {
      row += hits[byBucket[other]].comesBefore(hit) ? 1 : 0;
    }

    layer[row] = hit.cell % layers.size();
    x[row] = hit.x;
    y[row] = hit.y;
    z[row] = hit.z;
    // The axes are those at the measured point: the true ones would give the true phi away.
    const SinCos<double> radial = radialAt(hit.x, hit.y);
    const Layer& sensor = layers[layer[row]];
    const auto tangentVariance = square<double>(sensor.sigmaRPhi);
    const auto radialVariance = square<double>(sensor.sigmaR);
    xx[row] = static_cast<float>(radialVariance * square(radial.cos) + tangentVariance * square(radial.sin));
    xy[row] = static_cast<float>((radialVariance - tangentVariance) * radial.cos * radial.sin);
    yy[row] = static_cast<float>(radialVariance * square(radial.sin) + tangentVariance * square(radial.cos));
    zz[row] = square(sensor.sigmaZ);

    particle[row] = max(hit.particle, -1);
    order[row] = hit.order;
    trueX[row] = hit.trueX;
    trueY[row] = hit.trueY;
    trueZ[row] = hit.trueZ;
    px[row] = hit.px;
    py[row] = hit.py;
    pz[row] = hit.pz;
  }
};

/// to[i] = from[i * stride].
struct TakeEvery {
  static constexpr KernelInfo info{"simulation", "TakeEvery", Lanes::one};
  Span<const int> from;
  int stride;
  Span<int> to;

  BT_KERNEL void operator()(int item) const { to[item] = from[item * stride]; }
};

}  // namespace bt::detail
