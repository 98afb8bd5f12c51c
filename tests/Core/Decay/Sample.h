#pragma once

#include <functional>
#include <span>
#include <vector>

#include "Core/Compute/FourVector.h"
#include "Core/Data/ParticleSpans.h"
#include "Core/Decay/Decayer.h"

namespace bt {

using Row = detail::ParticleRow;
using Event = std::vector<Row>;
using Vector = FourVector<double>;

const ParticleTable& shipped();

/// The shipped table, with that as the parent's only mode, and the conjugate as its antiparticle's.
ParticleTable forcing(int parent, const std::vector<int>& products);

/// A final particle at its pole mass, at the origin.
Row particle(int pdgId, double px = 0, double py = 0, double pz = 0);

struct Sample {
  std::vector<Event> events;
  DecayedEvents counts;
};

Sample decay(Queue& queue, const Decayer& decayer, std::span<const Event> events,
             std::uint64_t firstNumber = 0);

/// That many events of this one particle, on the `cpu` backend.
Sample decayCopies(const ParticleTable& table, const Row& parent, int count, const DecayConfig& config = {});

/// The same for a forced mode, whose products stay undecayed: row i + 1 is product i.
Sample decayBy(int parent, const std::vector<int>& products, int count, DecayConfig config = {});

Vector momentumOf(const Row& row);
double massOf(const Vector& vector);

/// A mean with its standard error.
class Mean {
public:
  void add(double value, double weight = 1);
  double value() const { return sum_ / weights_; }
  double error() const;

private:
  double weights_ = 0, sum_ = 0, squaredWeights_ = 0, squaredWeightSum_ = 0, squares_ = 0;
};

Mean meanOf(const Sample& sample, const std::function<double(const Event&)>& quantity);

/// The mean of `quantity` under a density of any normalisation, by the midpoint rule.
double expectation(double low, double high, const std::function<double(double)>& density,
                   const std::function<double(double)>& quantity);

/// Within 4.5 standard errors, so that some hundred comparisons pass together.
void expectMean(const Mean& mean, double expected, double expectedError = 0);

}  // namespace bt
