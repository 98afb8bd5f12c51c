#pragma once

// Events written by hand or drawn at random, for the tests of analyses.

#include <cmath>
#include <random>
#include <vector>

#include "Core/Compute/FourVector.h"
#include "Core/Data/ParticleSpans.h"

namespace bt::test {

using Row = detail::ParticleRow;
using Event = std::vector<Row>;

inline Row particle(double px, double py, double pz, double mass = 0) {
  return {.px = px, .py = py, .pz = pz, .mass = mass};
}

inline FourVector<double> fourMomentum(const Row& row) {
  return onShell(ThreeVector<double>{row.px, row.py, row.pz}, row.mass);
}

/// Pions and photons in a few jets of random width, which need not balance.
inline Event randomJets(std::mt19937_64& random, int particles) {
  std::normal_distribution<double> gaussian;
  std::exponential_distribution<double> falling;
  const auto vector = [&] {
    return ThreeVector<double>{gaussian(random), gaussian(random), gaussian(random)};
  };
  std::vector<ThreeVector<double>> jets(2 + random() % 3);
  for (ThreeVector<double>& jet : jets) {
    jet = unit(vector());
  }
  const double width = 0.3 * falling(random);
  Event event;
  for (int i = 0; i < particles; ++i) {
    const double along = 2 * falling(random);
    const ThreeVector<double> p = along * jets[i % jets.size()] + width * vector();
    Row& row = event.emplace_back(particle(p.x, p.y, p.z));
    const int charge = static_cast<int>(random() % 3) - 1;
    row.pdgId = charge == 0 ? 22 : 211 * charge;
    row.charge = static_cast<float>(charge);
    row.mass = charge == 0 ? 0 : 0.1396;
  }
  return event;
}

inline Particles batchOf(std::span<const Event> events) {
  std::vector<int> offsets{0};
  Event rows;
  for (const Event& event : events) {
    rows.insert(rows.end(), event.begin(), event.end());
    offsets.push_back(static_cast<int>(rows.size()));
  }
  Particles particles;
  particles.offsets = offsets;
  Queue host{Device{{.backend = "scalar"}}};
  const detail::ParticlesOut columns = detail::resetParticles(host, particles, offsets.back());
  for (int row = 0; row < offsets.back(); ++row) {
    columns.set(row, rows[row]);
  }
  return particles;
}

}  // namespace bt::test
