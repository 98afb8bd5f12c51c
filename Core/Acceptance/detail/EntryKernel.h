#pragma once

#include "Core/Acceptance/CalorimeterFace.h"
#include "Core/Base/Units.h"
#include "Core/Compute/Atomic.h"
#include "Core/Data/ParticleSpans.h"
#include "Core/Field/FieldView.h"
#include "Core/Simulation/TrueState.h"
#include "Core/Species/PdgCode.h"

namespace bt::detail {

struct Fate {
  static constexpr int arrived = 0, throughOpening = 1, looper = 2, madeOutside = 3, notFinite = 4, count = 5;
};

/// An item is a row of the particles and an element of their offsets, as far as either goes.
struct FlyToCalorimeter {
  static constexpr KernelInfo info{"acceptance", "FlyToCalorimeter", Lanes::one};
  /// The field is taken at the middle of arcs of at most so many mm, and radians.
  static constexpr double longestArc = 50, widestTurn = 0.5;

  CalorimeterFace face;
  FieldView field;
  Span<const int> offsets;
  ParticlesIn particles;
  Span<int> sameOffsets;
  ParticlesOut moved;
  Span<int> fates;

  BT_KERNEL void operator()(int item) const {
    if (item < offsets.size()) {
      sameOffsets[item] = offsets[item];
    }
    if (item >= particles.pdgId.size()) {
      return;
    }
    ParticleRow particle = particles.get(item);
    if (particle.status == ParticleStatus::final) {
      bool arrives = false;
      if (particle.pdgId == pdg::photon || pdg::magnitude(particle.pdgId) == pdg::electron) {
        const int fate = fly(particle);
        fetchAdd(fates[fate], 1);
        arrives = fate == Fate::arrived;
      }
      particle.status = arrives ? ParticleStatus::final : 0;
    }
    moved.set(item, particle);
  }

private:
  /// Changes the particle only if it arrives.
  BT_KERNEL int fly(ParticleRow& particle) const {
    TrueState state{particle.x, particle.y, particle.z, 1, 0, 0, 0, pdg::threeCharge(particle.pdgId) / 3.0};
    state.setMomentum(particle.px, particle.py, particle.pz);
    if (!isFinite(state.radiusSquared() + state.z + square(state.pt) + square(particle.pz))) {
      return Fate::notFinite;
    }
    if (state.radiusSquared() > square(face.radius) || abs(state.z) > face.halfLength) {
      return Fate::madeOutside;
    }
    if (!isFinite(state.stretch())) {  // along the beam, or at rest
      return Fate::throughOpening;
    }
    double path = 0;
    const int fate = follow(state, path);
    if (fate == Fate::arrived) {
      particle.x = state.x;
      particle.y = state.y;
      particle.z = state.z;
      particle.time +=
          path * sqrt(1 + square(particle.mass / (state.pt * state.stretch()))) / constants::lightSpeed;
      particle.px = state.pt * state.cosPhi;
      particle.py = state.pt * state.sinPhi;
      particle.pz = state.pt * state.cotTheta;
    }
    return fate;
  }

  BT_KERNEL int follow(TrueState& state, double& path) const {
    for (double turned = 0; turned < 2 * pi<double> * face.looperTurns;) {
      double step = infinity<double>;
      FieldValue<float> middle{0, 0};
      double curvature = 0;
      if (state.charge != 0) {
        const double bending = -state.charge * constants::bending / state.pt;
        step = min(longestArc / state.stretch(), widestTurn / abs(bending * fieldAhead(state, 0).z));
        middle = fieldAhead(state, step / 2);
        curvature = bending * middle.z;
      }
      const double toBarrel = state.lengthToCylinder(face.radius, curvature);
      const double toEnd = state.cotTheta != 0
                               ? (copySign(face.halfLength, state.cotTheta) - state.z) / state.cotTheta
                               : infinity<double>;
      const double length = min(step, min(toBarrel, toEnd));
      path += length * state.stretch();
      state.advance(length, curvature);
      state.kick(middle.r, length);
      turned += abs(curvature) * length;
      if (length == toBarrel) {
        return Fate::arrived;
      }
      if (length == toEnd) {
        return state.radiusSquared() >= square(face.openingRadius) ? Fate::arrived : Fate::throughOpening;
      }
    }
    return Fate::looper;
  }

  BT_KERNEL FieldValue<float> fieldAhead(const TrueState& state, double length) const {
    const double x = state.x + length * state.cosPhi - field.axisX;
    const double y = state.y + length * state.sinPhi - field.axisY;
    return field.vectorAt(static_cast<float>(x * x + y * y),
                          static_cast<float>(state.z + length * state.cotTheta));
  }
};

}  // namespace bt::detail
