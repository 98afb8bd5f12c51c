#include "Sample.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "Bridge/ParticleJson/ParticleFile.h"

namespace bt {

const ParticleTable& shipped() {
  static const ParticleTable table = shippedParticleTable();
  return table;
}

ParticleTable forcing(int parent, const std::vector<int>& products) {
  std::vector<Species> all{shipped().all().begin(), shipped().all().end()};
  std::vector<int> conjugates;
  conjugates.reserve(products.size());
  for (const int code : products) {
    conjugates.push_back(shipped().at(code).antiparticle);
  }
  all[shipped().indexOf(shipped().at(parent).antiparticle)].modes = {{1, conjugates}};
  all[shipped().indexOf(parent)].modes = {{1, products}};
  raiseLowestMasses(all);
  return ParticleTable{std::move(all)};
}

Row particle(int pdgId, double px, double py, double pz) {
  const Species& species = shipped().at(pdgId);
  return {.pdgId = pdgId,
          .charge = static_cast<float>(species.threeCharge / 3.0),
          .px = px,
          .py = py,
          .pz = pz,
          .mass = species.mass};
}

Sample decay(Queue& queue, const Decayer& decayer, std::span<const Event> events, std::uint64_t firstNumber) {
  Queue host{Device{{.backend = "scalar"}}};
  std::vector<int> offsets{0};
  for (const Event& event : events) {
    offsets.push_back(offsets.back() + static_cast<int>(event.size()));
  }
  Particles input;
  input.offsets = offsets;
  const detail::ParticlesOut rows = detail::resetParticles(host, input, offsets.back());
  int next = 0;
  for (const Event& event : events) {
    for (const Row& row : event) {
      rows.set(next++, row);
    }
  }
  std::vector<std::uint64_t> numbers(events.size());
  std::iota(numbers.begin(), numbers.end(), firstNumber);

  Sample sample{.counts = decayer.decay(queue, input, moduleKey(1, "decays"), numbers)};
  queue.finish();
  const Particles& output = sample.counts.particles;
  checkShape(output);
  const detail::ParticlesIn made = detail::readParticles(host, output);
  const std::span<const int> ends = output.offsets.host();
  sample.events.resize(events.size());
  for (std::size_t event = 0; event < events.size(); ++event) {
    sample.events[event].reserve(ends[event + 1] - ends[event]);
    for (int row = ends[event]; row < ends[event + 1]; ++row) {
      sample.events[event].push_back(made.get(row));
    }
  }
  return sample;
}

Sample decayCopies(const ParticleTable& table, const Row& parent, int count, const DecayConfig& config) {
  Queue queue{Device{{.backend = "cpu"}}};
  return decay(queue, Decayer{config, table}, std::vector<Event>(count, Event{parent}));
}

Sample decayBy(int parent, const std::vector<int>& products, int count, DecayConfig config) {
  config.maxCTau = 1e9;
  for (const Species& species : shipped().all()) {
    if (std::abs(species.pdgId) != std::abs(parent)) {
      config.stable.push_back(species.pdgId);
    }
  }
  config.mixing = false;
  return decayCopies(forcing(parent, products), particle(parent), count, config);
}

Vector momentumOf(const Row& row) {
  return onShell(ThreeVector<double>{row.px, row.py, row.pz}, row.mass);
}

double massOf(const Vector& vector) {
  return std::sqrt(dot(vector, vector));
}

void Mean::add(double value, double weight) {
  weights_ += weight;
  sum_ += weight * value;
  squaredWeights_ += weight * weight;
  squaredWeightSum_ += weight * weight * value;
  squares_ += weight * weight * value * value;
}

double Mean::error() const {
  return std::sqrt(
             std::abs(squares_ - 2 * value() * squaredWeightSum_ + value() * value() * squaredWeights_)) /
         weights_;
}

Mean meanOf(const Sample& sample, const std::function<double(const Event&)>& quantity) {
  Mean mean;
  for (const Event& event : sample.events) {
    mean.add(quantity(event));
  }
  return mean;
}

double expectation(double low, double high, const std::function<double(double)>& density,
                   const std::function<double(double)>& quantity) {
  constexpr int steps = 4000;
  Mean mean;
  for (int step = 0; step < steps; ++step) {
    const double x = low + (high - low) * (step + 0.5) / steps;
    mean.add(quantity(x), density(x));
  }
  return mean.value();
}

void expectMean(const Mean& mean, double expected, double expectedError) {
  EXPECT_NEAR(mean.value(), expected, 4.5 * std::hypot(mean.error(), expectedError) + 1e-10);
}

}  // namespace bt
