#include "Core/PhaseSpace/DensityTrainer.h"

#include <algorithm>
#include <numeric>

namespace bt {
namespace {

using Shares = SamplingDensity::Shares;

/// The first iterations follow the integrand itself, which one large weight upsets less.
constexpr int gentleIterations = 2;
/// How many effective points it takes to outweigh what all groups have seen together.
constexpr double commonPoints = 15;
/// The same for the present shares, when nothing else is known.
constexpr double presentPoints = 20;
/// The share of its points that an iteration passes on to the next.
constexpr double retention = 0.7;
/// Spread evenly, so that a region that no point has met cannot bring huge weights.
constexpr double evenShare = 0.03;

void normalise(Shares& shares) {
  const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) {
    share /= sum;
  }
}

/// As in VEGAS, each knot of a grid shares what it has seen with its neighbours.
void smooth(Shares& sums, const Shares& present) {
  const Shares seen = sums;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    double sum = seen[i], share = present[i];
    for (const std::size_t neighbour : {i - 1, i + 1}) {
      if (neighbour < sums.size()) {
        sum += seen[neighbour] / 2;
        share += present[neighbour] / 2;
      }
    }
    sums[i] = present[i] * sum / share;
  }
}

void addScaled(Shares& to, double factor, const Shares& from) {
  for (std::size_t i = 0; i < to.size(); ++i) {
    to[i] += factor * from[i];
  }
}

}  // namespace

DensityTrainer::DensityTrainer(const PhaseSpace& space, SamplingDensity start)
    : shape_{space.shape()}, density_{std::move(start)}, groupEvidence_{Shares(density_.groups.size())} {
  for (const SamplingDensity::Group& group : density_.groups) {
    evidence_.push_back({{Shares(group.channels.size())},
                         {Shares(group.terms.size())},
                         std::vector<Evidence>(group.grids.size(), {Shares(SamplingDensity::knots)})});
  }
}

void DensityTrainer::add(std::span<const int> choices, std::span<const float> coordinates,
                         std::span<const double> weights) {
  using detail::Shape;
  const std::size_t points = weights.size();
  const bool squared = iteration_ >= gentleIterations;
  for (std::size_t point = 0; point < points; ++point) {
    const double weight = abs(weights[point]);
    if (weight == 0) {
      continue;
    }
    const double value = squared ? weight * weight : weight;
    const int group = choices[Shape::groupChoice * points + point];
    const int channel = choices[Shape::channelChoice * points + point];
    GroupEvidence& evidence = evidence_[group];
    const auto choose = [&](Evidence& of, int choice) {
      of.sums[choice] += value;
      of.count(weight);
    };
    choose(groupEvidence_, group);
    choose(evidence.channels, channel);
    choose(evidence.terms, choices[Shape::termChoice * points + point]);
    for (int coordinate = 0; coordinate < shape_.coordinates(); ++coordinate) {
      constexpr int last = SamplingDensity::intervals - 1;
      const int grid = shape_.grid(channel, coordinate);
      const double place = coordinates[coordinate * points + point] * SamplingDensity::intervals;
      const int knot = std::min(static_cast<int>(place), last);
      // The point counts for each of its two knots as far as that one's hat function drew it.
      const Shares& shares = density_.groups[group].grids[grid];
      const double left = shares[knot] * (knot + 1 - place) * (knot == 0 ? 2 : 1);
      const double right = shares[knot + 1] * (place - knot) * (knot == last ? 2 : 1);
      const double scale = value / (left + right);
      Evidence& of = evidence.grids[grid];
      of.sums[knot] += scale * left;
      of.sums[knot + 1] += scale * right;
      of.count(weight);
    }
  }
}

// The variance is least where each share's points give the same mean squared weight. So a share becomes
// sqrt(share * sum of its squared weights): the rule of Lepage for grids, and of Kleiss and Pittau for
// channels.
void DensityTrainer::updateAlike(const std::vector<Shares*>& shares,
                                 const std::vector<Evidence*>& evidence) const {
  const bool squared = iteration_ >= gentleIterations;
  const std::size_t size = shares.front()->size();
  Shares common(size);
  for (std::size_t group = 0; group < shares.size(); ++group) {
    Evidence& seen = *evidence[group];
    const Shares& present = *shares[group];
    Shares& wanted = seen.sums;
    if (seen.points() > 0) {
      for (std::size_t i = 0; squared && i < size; ++i) {
        wanted[i] = sqrt(wanted[i] * present[i]);
      }
      normalise(wanted);
    }
    for (double& share : wanted) {
      share *= seen.points();
    }
    addScaled(wanted, seen.memory, present);
    addScaled(common, 1, wanted);
    addScaled(common, presentPoints / static_cast<double>(shares.size()), present);
  }
  normalise(common);
  for (std::size_t group = 0; group < shares.size(); ++group) {
    Evidence& seen = *evidence[group];
    Shares& next = *shares[group];
    next = seen.sums;
    addScaled(next, commonPoints, common);
    normalise(next);
    for (double& share : next) {
      share += evenShare / static_cast<double>(size);
    }
    normalise(next);
    seen = {.sums = Shares(size), .memory = retention * (seen.memory + seen.points())};
  }
}

void DensityTrainer::update() {
  const auto updateInAll = [&](const auto& sharesOf, const auto& evidenceOf) {
    std::vector<Shares*> shares;
    std::vector<Evidence*> evidence;
    for (std::size_t group = 0; group < evidence_.size(); ++group) {
      shares.push_back(&sharesOf(density_.groups[group]));
      evidence.push_back(&evidenceOf(evidence_[group]));
    }
    updateAlike(shares, evidence);
  };
  updateAlike({&density_.groupShares}, {&groupEvidence_});
  updateInAll([](auto& group) -> Shares& { return group.channels; },
              [](auto& group) -> Evidence& { return group.channels; });
  for (int grid = 0; grid < shape_.grids(); ++grid) {
    for (std::size_t group = 0; group < evidence_.size(); ++group) {
      smooth(evidence_[group].grids[grid].sums, density_.groups[group].grids[grid]);
    }
    updateInAll([grid](auto& group) -> Shares& { return group.grids[grid]; },
                [grid](auto& group) -> Evidence& { return group.grids[grid]; });
  }
  for (std::size_t group = 0; group < evidence_.size(); ++group) {
    updateAlike({&density_.groups[group].terms}, {&evidence_[group].terms});
  }
  ++iteration_;
}

}  // namespace bt
