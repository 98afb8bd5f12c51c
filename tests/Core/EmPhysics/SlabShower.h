#pragma once

// The plainest transport that can use the physics: one particle at a time, through slabs across x.

#include "TestKernels.h"

namespace bt::em {

/// Slabs of couple 0 and couple 1 in turn, from x = 0.
struct Slabs {
  static constexpr int most = 100;
  int count;
  float absorber, gap, halfWidth;

  BT_KERNEL float start(int slab) const {
    const int layer = slab / 2;
    return static_cast<float>(layer) * (absorber + gap) + (slab % 2 == 1 ? absorber : 0.0F);
  }
};

struct ShowerSums {
  double deposit[Slabs::most];
  double escaped, chargedPath[2];
  int leptonSteps, photonSteps;
};

class SlabTransport {
public:
  enum class Kind { electron, positron, photon };

  BT_KERNEL SlabTransport(const EmView& view, const Slabs& slabs, const RandomKey<>& key, ShowerSums& sums)
      : view_{view}, slabs_{slabs}, random_{key}, sums_{sums} {}

  BT_KERNEL void run(Kind kind, float energy) {
    waiting_[0] = {kind, energy, 0, {0, 0, 0}, {1, 0, 0}};
    for (waitingCount_ = 1; waitingCount_ > 0;) {
      Track track = waiting_[--waitingCount_];
      for (bool alive = true; alive;) {
        const int process = track.kind == Kind::photon ? stepPhoton(track) : stepLepton(track);
        alive = !escapes(track) && (process == Process::none ? track.energy > 0 : undergo(process, track));
      }
    }
  }

private:
  using Vector = ThreeVector<float>;

  struct Track {
    Kind kind;
    float energy;
    int slab;
    Vector position, direction;
    StepMemory<float> memory{0, 0};
  };

  BT_KERNEL float safety(const Track& track) const {
    const Vector& at = track.position;
    const float sides = slabs_.halfWidth - max(abs(at.y), abs(at.z));
    return max(min(min(at.x - slabs_.start(track.slab), slabs_.start(track.slab + 1) - at.x), sides), 0.0F);
  }

  /// Moves by `wanted` or to the next boundary, and returns how far.
  BT_KERNEL float move(Track& track, float wanted) const {
    const auto distance = [](float way, float slope) { return slope == 0 ? 1e30F : max(way / slope, 0.0F); };
    const Vector& to = track.direction;
    const float plane = slabs_.start(track.slab + (to.x > 0 ? 1 : 0));
    const float toPlane = distance(plane - track.position.x, to.x);
    const float toSide = min(distance(copySign(slabs_.halfWidth, to.y) - track.position.y, to.y),
                             distance(copySign(slabs_.halfWidth, to.z) - track.position.z, to.z));
    const float moved = min(min(toPlane, toSide), wanted);
    track.position = addScaled(moved, to, track.position);
    if (moved < wanted) {
      track.position.x = plane;
      track.slab = toSide < toPlane ? -1 : track.slab + (to.x > 0 ? 1 : -1);
    }
    return moved;
  }

  BT_KERNEL bool escapes(const Track& track) {
    if (track.slab >= 0 && track.slab < slabs_.count) {
      return false;
    }
    sums_.escaped += double{track.energy} + (track.kind == Kind::positron ? 2.0 * electronMass : 0.0);
    return true;
  }

  BT_KERNEL int stepPhoton(Track& track) {
    ++sums_.photonSteps;
    const PhotonRates<float> rates = photonRates(view_, Photon<float>{track.energy, track.slab % 2});
    const auto flat = random_.uniforms();
    const float free = -log(flat.value[0]) / rates.total();
    return move(track, free) < free ? Process::none : rates.choose(flat.value[1] * rates.total());
  }

  BT_KERNEL int stepLepton(Track& track) {
    ++sums_.leptonSteps;
    const int slab = track.slab;
    const Lepton<float> lepton{track.energy, slab % 2, track.kind == Kind::positron};
    const StepPlan<float> plan = planStep(view_, lepton, safety(track), track.memory, random_);
    const float moved = move(track, plan.geometricLength);
    const StepResult<float> end =
        finishStep(view_, lepton, track.direction, track.memory, plan, moved, random_);
    sums_.deposit[slab] += end.deposit;
    sums_.chargedPath[slab % 2] += end.trueLength;
    track.energy = end.energy;
    track.direction = end.direction;
    if (track.slab == slab) {
      track.position = track.position + shiftWithin(end.shift, safety(track));
    } else {
      track.memory = {0, 0};
    }
    return end.process;
  }

  /// Returns whether the track goes on, as the first product.
  BT_KERNEL bool undergo(int process, Track& track) {
    const Lepton<float> lepton{track.energy, track.slab % 2, track.kind == Kind::positron};
    const FinalState<float> end = interact(view_, process, lepton, track.direction, random_);
    sums_.deposit[track.slab] += end.deposit;
    const bool annihilates = process == Process::annihilation || process == Process::annihilationAtRest;
    const Kind second = process == Process::pairProduction                  ? Kind::positron
                        : annihilates || process == Process::bremsstrahlung ? Kind::photon
                                                                            : Kind::electron;
    // A track that found no room would show in the energy balance.
    if ((end.second.energy > 0 || second == Kind::positron) && waitingCount_ < room) {
      waiting_[waitingCount_++] = {second, end.second.energy, track.slab, track.position,
                                   end.second.direction};
    }
    track.kind = annihilates                          ? Kind::photon
                 : process == Process::pairProduction ? Kind::electron
                                                      : track.kind;
    track.energy = end.first.energy;
    track.direction = end.first.direction;
    return track.energy > 0 || track.kind == Kind::positron;
  }

  static constexpr int room = 512;
  const EmView& view_;
  const Slabs& slabs_;
  RandomStream<float> random_;
  ShowerSums& sums_;
  Track waiting_[room];
  int waitingCount_ = 0;
};

struct SlabShower {
  static constexpr KernelInfo info{"em_physics_test", "SlabShower", Lanes::one, 1};
  EmView view;
  Slabs slabs;
  SlabTransport::Kind kind;
  float energy;
  RandomKey<> key;
  Span<ShowerSums> sums;

  BT_KERNEL void operator()(int event) const {
    sums[event] = {};
    SlabTransport{view, slabs, key.forEvent(event), sums[event]}.run(kind, energy);
  }
};

}  // namespace bt::em
