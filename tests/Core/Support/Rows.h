#pragma once

// Events as lists of rows, for tests that write or inspect them one by one.

#include <cmath>
#include <vector>

#include "Core/Compute/FourVector.h"
#include "Core/Data/ParticleSpans.h"

namespace bt::test {

using Row = detail::ParticleRow;
using Event = std::vector<Row>;
using Momentum = FourVector<double>;

inline Momentum momentumOf(const Row& row) {
  return onShell(ThreeVector<double>{row.px, row.py, row.pz}, row.mass);
}

inline Momentum finalMomentum(const Event& event) {
  Momentum sum{};
  for (const Row& row : event) {
    sum = row.status == ParticleStatus::final ? sum + momentumOf(row) : sum;
  }
  return sum;
}

inline double massOf(const Momentum& momentum) {
  return std::sqrt(dot(momentum, momentum));
}

inline Particles toParticles(const std::vector<Event>& events) {
  std::vector<int> offsets{0};
  for (const Event& event : events) {
    offsets.push_back(offsets.back() + static_cast<int>(event.size()));
  }
  Particles particles;
  particles.offsets = offsets;
  const int rows = offsets.back();
  const auto span = [rows](auto& column) { return Span{column.reset(rows).data(), rows}; };
  Particles& p = particles;
  const detail::ParticlesOut to{span(p.pdgId),     span(p.status), span(p.charge),    span(p.px),
                                span(p.py),        span(p.pz),     span(p.mass),      span(p.x),
                                span(p.y),         span(p.z),      span(p.time),      span(p.parent),
                                span(p.endVertex), span(p.colour), span(p.anticolour)};
  int place = 0;
  for (const Event& event : events) {
    for (const Row& row : event) {
      to.set(place++, row);
    }
  }
  return particles;
}

inline std::vector<Event> toEvents(const Particles& particles) {
  const auto span = [](const auto& column) { return column.onHost(); };
  const Particles& p = particles;
  const detail::ParticlesIn from{span(p.pdgId),     span(p.status), span(p.charge),    span(p.px),
                                 span(p.py),        span(p.pz),     span(p.mass),      span(p.x),
                                 span(p.y),         span(p.z),      span(p.time),      span(p.parent),
                                 span(p.endVertex), span(p.colour), span(p.anticolour)};
  const auto offsets = particles.offsets.host();
  std::vector<Event> events(particles.events());
  for (int event = 0; event < particles.events(); ++event) {
    for (int row = offsets[event]; row < offsets[event + 1]; ++row) {
      events[event].push_back(from.get(row));
    }
  }
  return events;
}

}  // namespace bt::test
