#pragma once

#include "Core/Data/Particles.h"
#include "Core/Simulation/TrackerSimulationConfig.h"
#include "Core/Simulation/detail/LooseHit.h"
#include "Core/Simulation/detail/Navigator.h"
#include "Core/Species/PdgCode.h"
#include "Core/Tracking/Material.h"

namespace bt::detail {

/// Scatters and slows the particle in `thickness` times that material. False if it stops there.
BT_KERNEL bool passThrough(const MaterialCell& material, double thickness, double mass,
                           RandomStream<double>& random, TrueState& state) {
  const double momentum = state.pt * state.stretch();
  const double energy = sqrt(momentum * momentum + mass * mass);
  const double width =
      abs(state.charge) * scatteringWidth(momentum, momentum / energy, thickness * material.radiationLengths);
  const double loss =
      material.xi > 0 ? square(state.charge) * meanEnergyLoss(momentum, mass, thickness * material.xi) : 0;
  if (!(energy - loss > mass)) {
    return false;
  }
  const auto angles = random.gaussians();
  state.deflect(width * angles.first, width * angles.second,
                sqrt(momentum * momentum - loss * (2 * energy - loss)));
  return true;
}

/// Lets each layer's material act once on a passage, however many of its modules overlap there. Those of up
/// to four layers may come in any order.
class RecentLayers {
public:
  BT_KERNEL bool isNew(int layer, bool outgoing) {
    const int passage = 2 * layer + (outgoing ? 1 : 0);
    if (passages_[0] == passage || passages_[1] == passage || passages_[2] == passage ||
        passages_[3] == passage) {
      return false;
    }
    passages_[3] = passages_[2];
    passages_[2] = passages_[1];
    passages_[1] = passages_[0];
    passages_[0] = passage;
    return true;
  }

private:
  int passages_[4] = {-1, -1, -1, -1};
};

/// For each vertex, 1 + the last row of the batch that starts there; it stays 0 if none does.
struct FindDaughters {
  static constexpr KernelInfo info{"simulation", "FindDaughters", Lanes::one, 32768};
  Span<const int> offsets, parent;
  Span<std::uint64_t> daughters;

  BT_KERNEL void operator()(int row) const {
    if (parent[row] >= 0) {
      const int event = rowOf(offsets, row);
      if (parent[row] < offsets[event + 1] - offsets[event]) {
        raiseTo(daughters[offsets[event] + parent[row]], static_cast<std::uint64_t>(row) + 1);
      }
    }
  }
};

/// Places in FollowParticles::tallies.
struct Tally {
  enum : std::uint8_t { hits, interactions, stopped, loopers, size };
};

struct FollowParticles {
  static constexpr KernelInfo info{"simulation", "FollowParticles", Lanes::one, 256};
  TrackerView tracker;
  TrackerSimulationConfig config;
  RandomKey<> key;
  Span<const std::uint64_t> events;
  Span<const int> offsets, pdgId, status, endVertex;
  Span<const std::uint64_t> daughters;
  Span<const float> charge;
  Span<const double> px, py, pz, mass, x, y, z;

  HitSink sink;
  Span<std::int64_t> tallies;

  BT_KERNEL void operator()(int row) const {
    if (charge[row] == 0) {
      return;
    }
    const int event = rowOf(offsets, row);
    const double flight = flightOf(row, event);
    if (!(flight > 0)) {
      return;
    }
    const int particle = row - offsets[event];
    auto random = streamFor(key, events[event], StreamKind::path, particle);
    TrueState state{.x = x[row], .y = y[row], .z = z[row], .charge = charge[row]};
    state.setMomentum(px[row], py[row], pz[row]);

    Navigator navigator{tracker, state, flight, config.looperTurns};
    RecentLayers recent;
    LooseHit hit{.particle = particle};
    for (Crossing at = navigator.next(state); at.layer >= 0; at = navigator.next(state)) {
      hit.cell = event * tracker.layers.size() + at.layer;
      record(at, state, hit, random);
      if (recent.isNew(at.layer, state.outwardness() >= 0) && !survives(at, row, state, random)) {
        return;
      }
    }
    if (navigator.isLooper()) {
      fetchAdd(tallies[Tally::loopers], 1);
    }
  }

private:
  /// Endless for a final particle, the distance to its daughters for a decayed one, and 0 for any other.
  BT_KERNEL double flightOf(int row, int event) const {
    if (status[row] == ParticleStatus::final) {
      return never;
    }
    if (status[row] != ParticleStatus::decayed || endVertex[row] < 0 ||
        endVertex[row] >= offsets[event + 1] - offsets[event]) {
      return 0;
    }
    const int daughter = static_cast<int>(daughters[offsets[event] + endVertex[row]]) - 1;
    return daughter < 0 ? 0
                        : sqrt(square(x[daughter] - x[row]) + square(y[daughter] - y[row]) +
                               square(z[daughter] - z[row]));
  }

  /// Adds the crossing's hit unless it is lost, and then counts up `hit.order`.
  BT_KERNEL void record(const Crossing& at, const TrueState& state, LooseHit& hit,
                        RandomStream<double>& random) const {
    const TrackerLayer& layer = tracker.layers[at.layer];
    const Vector3 point = positionOf(state);
    hit.moveTo(at.plane >= 0 ? measure(tracker.planes[at.plane], point, random)
                             : measure(layer, point, random));
    const RandomBlock<1> chance = random.block();
    const double lost = between(config.inefficiency, 1, layer.pixel ? 0 : config.stripInefficiency);
    if (openUnit<1>(chance.word[0], chance.word[1]) <= lost || tracker.isDead(layer, point)) {
      return;
    }
    hit.plane = at.plane;
    hit.ticket = chance.word[2];
    hit.trueX = static_cast<float>(state.x);
    hit.trueY = static_cast<float>(state.y);
    hit.trueZ = static_cast<float>(state.z);
    hit.px = static_cast<float>(state.pt * state.cosPhi);
    hit.py = static_cast<float>(state.pt * state.sinPhi);
    hit.pz = static_cast<float>(state.pt * state.cotTheta);
    sink.add(hit);
    ++hit.order;
    if (openUnit<1>(chance.word[3]) < config.noiseFraction) {
      sink.addNoise(tracker, {.cell = hit.cell, .particle = -1 - hit.particle, .order = hit.order}, random);
    }
  }

  BT_KERNEL bool survives(const Crossing& at, int row, TrueState& state, RandomStream<double>& random) const {
    const TrackerLayer& layer = tracker.layers[at.layer];
    const MaterialCell material = tracker.materialAt(layer, positionOf(state));
    if (material.radiationLengths == 0 && material.xi == 0) {
      return true;
    }
    const double alongIdealNormal =
        layer.barrel ? state.outwardness() / sqrt(state.radiusSquared()) : state.cotTheta;
    const double alongNormal =
        abs(at.plane >= 0 ? dot(tracker.planes[at.plane].normal, velocityOf(state)) : alongIdealNormal);
    const double thickness = 1 / max(alongNormal / state.stretch(), double{PlaneSearch::flattestIncidence});

    // A particle that the record decays has to get there.
    if (config.interactionsPerX0 > 0 && status[row] == ParticleStatus::final && !pdg::isLepton(pdgId[row]) &&
        -log(random.uniform()) < config.interactionsPerX0 * thickness * material.radiationLengths) {
      fetchAdd(tallies[Tally::interactions], 1);
      return false;
    }
    if (!passThrough(material, thickness, max(mass[row], double{constants::electronMass}), random, state)) {
      fetchAdd(tallies[Tally::stopped], 1);
      return false;
    }
    return true;
  }
};

struct MakeNoise {
  static constexpr KernelInfo info{"simulation", "MakeNoise", Lanes::one, 2048};
  TrackerView tracker;
  RandomKey<> key;
  Span<const std::uint64_t> events;
  int perLayer;
  HitSink sink;

  BT_KERNEL void operator()(int item) const {
    const int cell = item / perLayer;
    const int inEvent = item % (perLayer * tracker.layers.size());
    auto random = streamFor(key, events[cell / tracker.layers.size()], StreamKind::noise, inEvent);
    sink.addNoise(tracker, {.cell = cell, .particle = -1 - inEvent}, random);
  }
};

}  // namespace bt::detail
