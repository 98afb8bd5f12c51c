#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "../Compute/Devices.h"
#include "Core/Simulation/ParticleGun.h"
#include "Core/Simulation/TrackerSimulator.h"
#include "Core/Simulation/TruthGroups.h"

namespace bt {

using Events = std::vector<std::uint64_t>;

template <class T>
std::vector<T> onHost(const Column<T>& column) {
  return {column.host().begin(), column.host().end()};
}

inline Particles shoot(const GunConfig& gun) {
  Queue queue{Device{{.backend = "cpu"}}};
  return shootParticles(queue, gun, moduleKey(1, "gun"), Events{0});
}

struct Sample {
  Particles particles;
  Hits hits;
  HitTruth truth;
  HitGroups groups;

  std::span<const int> hitsOf(int group) const {
    const auto offsets = groups.hitOffsets.host();
    return groups.hit.host().subspan(offsets[group], offsets[group + 1] - offsets[group]);
  }
};

inline Sample simulate(Queue& queue, const Detector& detector, Particles particles,
                       const TrackerSimulationConfig& config, const Events& events) {
  auto [hits, truth] =
      TrackerSimulator{detector, config}.simulate(queue, particles, moduleKey(1, "hits"), events);
  HitGroups groups = groupHitsByParticle(queue, particles, truth, 1);
  return {std::move(particles), std::move(hits), std::move(truth), std::move(groups)};
}

inline Sample simulate(const Detector& detector, Particles particles,
                       const TrackerSimulationConfig& config = {}) {
  Queue queue{Device{{.backend = "cpu"}}};
  return simulate(queue, detector, std::move(particles), config, {0});
}

/// Mean and width within four standard errors of a Gaussian's.
inline void expectMoments(const std::vector<double>& values, double mean, double width) {
  const auto count = static_cast<double>(values.size());
  const double average = std::accumulate(values.begin(), values.end(), 0.0) / count;
  const double meanSquare = std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / count;
  EXPECT_NEAR(average, mean, 4 * width / std::sqrt(count));
  EXPECT_NEAR(std::sqrt(meanSquare - average * average), width, 4 * width / std::sqrt(2 * count));
}

inline void expectUniform(const std::vector<double>& values, double low, double high) {
  EXPECT_GE(std::ranges::min(values), low);
  EXPECT_LE(std::ranges::max(values), high);
  expectMoments(values, (low + high) / 2, (high - low) / std::sqrt(12.0));
}

inline std::vector<std::byte> bytesOfEvent(const Sample& sample, int event) {
  Sample one;
  std::vector<std::byte> bytes;
  const std::pair<const Product*, Product*> products[] = {{&sample.particles, &one.particles},
                                                          {&sample.hits, &one.hits},
                                                          {&sample.truth, &one.truth},
                                                          {&sample.groups, &one.groups}};
  for (const auto& [from, to] : products) {
    checkShape(*from);
    copyEvents(*from, std::vector{event}, *to);
    for (const Layout::Table& table : to->layout().tables) {
      bytes.insert(bytes.end(), table.offsets->bytes().begin(), table.offsets->bytes().end());
      for (const Layout::Field& field : table.fields) {
        bytes.insert(bytes.end(), field.values->bytes().begin(), field.values->bytes().end());
      }
    }
  }
  return bytes;
}

}  // namespace bt
