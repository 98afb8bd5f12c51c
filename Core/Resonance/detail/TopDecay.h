#pragma once

#include "Core/Compute/FourVector.h"
#include "Core/Compute/Lineage.h"
#include "Core/Resonance/detail/Modes.h"

namespace bt::detail {

/// The first product of an isotropic decay, in the frame that the parent is given in.
BT_KERNEL FourVector<double> isotropicProduct(const FourVector<double>& parent, double mass, double first,
                                              double second, double forCosine, double forAzimuth) {
  const ThreeVector<double> atRest =
      twoBodyMomentum(mass, first, second) * direction(2 * forCosine - 1, forAzimuth);
  return fromRestFrame(onShell(atRest, first), parent, mass);
}

/// Momenta in the top's rest frame.
struct TopProducts {
  double wMass;
  FourVector<double> w, first;
};

/// t -> b f f' for an unpolarised top, with f' the charged lepton or the quark of the down type:
/// |M|^2 = (t.f')(b.f) / ((m^2 - M^2)^2 + M^2 Gamma^2), where m is the mass of the pair. It leaves out the
/// propagator's terms in the fermions' masses over M.
struct TopDecay {
  double wPole, wWidth, bottomMass;

  /// Uses the lineage's draws from 1.
  BT_KERNEL TopProducts operator()(double mass, const BosonMode& mode, const Lineage<>& lineage,
                                   const RandomKey<>& key) const {
    const FourVector<double> top{mass, {0, 0, 0}};
    const double lightest = mode.firstMass + mode.secondMass;
    const double heaviest = mass - bottomMass;
    const double scale = wPole * wWidth;
    const double from = atan2(square(lightest) - square(wPole), scale);
    const double to = atan2(square(heaviest) - square(wPole), scale);
    // With u = 2 t.f', the numerator is at most u (mt^2 + mf'^2 - u) / 4.
    const double largest = square(square(mass) + square(mode.secondMass)) / 16;

    // Two in three trials succeed at the top's true mass, and one in thirty where the W is barely open.
    constexpr std::uint32_t mostTrials = 10000;
    TopProducts made{};
    for (std::uint32_t trial = 0; trial < mostTrials; ++trial) {
      const Quad<double> random = lineage.uniforms<double>(key, 2 * trial + 1);
      const Quad<double> angles = lineage.uniforms<double>(key, 2 * trial + 2);
      const SinCos<double> phase = sinCos(fma(random.a, to - from, from));
      made.wMass =
          clamp(sqrt(max(fma(scale, phase.sin / phase.cos, square(wPole)), 1e-12)), lightest, heaviest);
      made.w = isotropicProduct(top, mass, made.wMass, bottomMass, angles.a, angles.b);
      made.first = isotropicProduct(made.w, made.wMass, mode.firstMass, mode.secondMass, angles.c, angles.d);
      const double phaseSpace = 2 * length(made.w.p) / mass * 2 *
                                twoBodyMomentum(made.wMass, mode.firstMass, mode.secondMass) / made.wMass;
      if (random.b * largest < phaseSpace * dot(top, made.w - made.first) * dot(top - made.w, made.first)) {
        break;
      }
    }
    return made;
  }
};

}  // namespace bt::detail
