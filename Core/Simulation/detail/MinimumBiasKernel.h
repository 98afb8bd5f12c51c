#pragma once

// The yields and spectra are fits to Pythia 8's inelastic collisions at 13.6 TeV within |y| < 2.5. Masses and
// lifetimes are from the Review of Particle Physics.

#include "Core/Base/Units.h"
#include "Core/Compute/FourVector.h"
#include "Core/Compute/Random.h"
#include "Core/Data/ParticleSpans.h"

namespace bt::detail {

/// K0S and Lambda that decay to two charged particles, for each prompt charged hadron.
inline constexpr double neutralKaonYield = 0.038;
inline constexpr double lambdaYield = 0.015;

/// dN/dpT = pT (1 + (mT - m) / (power temperature))^-power, after Tsallis.
struct SoftSpecies {
  int pdgId;
  double mass;
  double power, temperature;

  /// In t = 1 / (1 + (mT - m) / scale) the density is a sum of two beta distributions.
  BT_KERNEL double drawTransverseMass(RandomStream<double>& random) const {
    const double scale = power * temperature;
    const auto [first, second] = random.uniforms().value;
    const bool harder = random.uniform() * (scale + mass * (power - 2)) < scale;
    const double logT = log(first) / (power - 1) + (harder ? log(second) / (power - 2) : 0);
    return mass + scale * (exp(-logT) - 1);
  }
};

/// A collision's rows are its charged hadrons, and then each neutral one followed by its two daughters.
struct MakeMinimumBias {
  static constexpr KernelInfo info{"simulation", "MakeMinimumBias", Lanes::one, 1024};
  Span<const RandomKey<>> keys;
  Span<const int> offsets, charged;
  double plateau;
  ParticlesOut particles;

  BT_KERNEL void operator()(int row) const {
    const int collision = rowOf(offsets, row);
    const int index = row - offsets[collision];
    const bool neutral = index >= charged[collision];
    if (neutral && (index - charged[collision]) % 3 != 0) {
      return;
    }
    RandomStream<double> random{keys[collision].child(static_cast<std::uint32_t>(index))};
    const auto [forSpecies, forSign] = random.uniforms().value;
    const int sign = forSign < 0.5 ? -1 : 1;
    constexpr SoftSpecies pion{211, constants::pionMass, 7, 0.155};
    constexpr SoftSpecies kaon{321, 0.493677, 5.5, 0.18};
    constexpr SoftSpecies proton{2212, 0.938272, 4.5, 0.155};
    if (!neutral) {
      const SoftSpecies notPion = forSpecies < 0.948 ? kaon : proton;
      const SoftSpecies species = forSpecies < 0.842 ? pion : notPion;
      particles.set(row, rowFor(species, sign, drawMomentum(species, random)));
    } else if (forSpecies * (neutralKaonYield + lambdaYield) < neutralKaonYield) {
      addDecay(row, index, {{310, 0.497611, 5.5, 0.185}, 26.844, pion, pion, 1}, random);
    } else {
      addDecay(row, index, {{3122, 1.115683, 4.25, 0.16}, 78.45, proton, pion, sign}, random);
    }
  }

private:
  struct Decay {
    SoftSpecies mother;
    double cTau;
    SoftSpecies first, second;
    int sign;  ///< of the mother's code and the first daughter's charge
  };

  BT_KERNEL static ParticleRow rowFor(const SoftSpecies& species, int sign,
                                      const FourVector<double>& momentum) {
    return {.pdgId = sign * species.pdgId,
            .charge = static_cast<float>(sign),
            .px = momentum.p.x,
            .py = momentum.p.y,
            .pz = momentum.p.z,
            .mass = species.mass};
  }

  /// The rapidity is flat, with Gaussian edges.
  BT_KERNEL FourVector<double> drawMomentum(const SoftSpecies& species, RandomStream<double>& random) const {
    const double transverseMass = species.drawTransverseMass(random);
    const auto [forPhi, forRapidity] = random.uniforms().value;
    const double boost = exp(plateau * (2 * forRapidity - 1 + random.gaussian() / 3));
    const double pt = sqrt((transverseMass - species.mass) * (transverseMass + species.mass));
    const SinCos<double> phi = sinCos(2 * pi<double> * forPhi);
    return onShell<double>({pt * phi.cos, pt * phi.sin, transverseMass * (boost - 1 / boost) / 2},
                           species.mass);
  }

  BT_KERNEL void addDecay(int row, int index, const Decay& decay, RandomStream<double>& random) const {
    const FourVector<double> momentum = drawMomentum(decay.mother, random);
    ParticleRow mother = rowFor(decay.mother, decay.sign, momentum);
    mother.status = ParticleStatus::decayed;
    mother.charge = 0;
    mother.endVertex = index;
    particles.set(row, mother);

    const FourVector<double> end = (-log(random.uniform()) * decay.cTau / mother.mass) * momentum;
    const auto [forCosine, forAzimuth] = random.uniforms().value;
    const ThreeVector<double> atRest = twoBodyMomentum(mother.mass, decay.first.mass, decay.second.mass) *
                                       direction(2 * forCosine - 1, forAzimuth);
    for (int which = 0; which < 2; ++which) {
      const SoftSpecies& species = which == 0 ? decay.first : decay.second;
      const FourVector<double> own = onShell(which == 0 ? atRest : -atRest, species.mass);
      ParticleRow daughter =
          rowFor(species, which == 0 ? decay.sign : -decay.sign, fromRestFrame(own, momentum, mother.mass));
      daughter.x = end.p.x;
      daughter.y = end.p.y;
      daughter.z = end.p.z;
      daughter.time = end.e / constants::lightSpeed;
      daughter.parent = index;
      particles.set(row + 1 + which, daughter);
    }
  }
};

}  // namespace bt::detail
