#include "Core/Calorimetry/ShowerStatistics.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

namespace bt {
namespace {

using Counts = ShowerStatistics::Counts;
constexpr std::array allCounts{&Counts::tracks,  &Counts::leptonSteps, &Counts::photonSteps,
                               &Counts::loopers, &Counts::stuck,       &Counts::outside,
                               &Counts::hits,    &Counts::escapes,     &Counts::otherParticles};

constexpr std::int64_t savedFormat = 1;
constexpr double noValue = std::numeric_limits<double>::quiet_NaN();

/// A bin of the spectrum is a float's exponent with the first 7 bits of its mantissa; bin 0 holds zero.
constexpr int droppedBits = 16;
constexpr int spectrumBins = 1 << (31 - droppedBits);

int spectrumBinOf(double energy) {
  return energy > 0 ? std::bit_cast<int>(static_cast<float>(energy)) >> droppedBits : 0;
}

double lowEdgeOf(int spectrumBin) {
  return std::bit_cast<float>(spectrumBin << droppedBits);
}

template <class T>
std::int64_t sumOf(const Column<T>& column) {
  return std::accumulate(column.host().begin(), column.host().end(), std::int64_t{0});
}

std::int64_t countOtherSpecies(const Particles& particles) {
  const std::span<const int> species = particles.pdgId.host();
  const std::span<const int> status = particles.status.host();
  std::int64_t count = 0;
  for (std::size_t row = 0; row < species.size(); ++row) {
    const bool transported = species[row] == 11 || species[row] == -11 || species[row] == 22;
    count += status[row] == ParticleStatus::final && !transported ? 1 : 0;
  }
  return count;
}

template <class T>
std::span<const T> listOf(const Column<T>& column, const Column<int>& offsets, int event) {
  const std::span<const int> starts = offsets.host();
  return column.host().subspan(starts[event], starts[event + 1] - starts[event]);
}

}  // namespace

void ShowerStatistics::add(const Particles& primaries, const Showers& showers,
                           std::span<const double> weights) {
  const EnergySums& sums = showers.sums;
  for (int event = 0; event < sums.events(); ++event) {
    const double weight = weights.empty() ? 1 : weights[event];
    const auto addSeries = [&](Kind kind, std::span<const double> energies) {
      for (int index = 0; index < std::ssize(energies); ++index) {
        addValue({kind, 0, index}, energies[index], weight);
      }
    };
    const auto hits = listOf(showers.hits.energy, showers.hits.offsets, event);
    const double visible = std::accumulate(hits.begin(), hits.end(), 0.0);
    const double injected = sums.injected.host()[event];
    const double deposited = sums.deposited.host()[event];
    const double escaped = sums.escaped.host()[event];

    addWeight({Kind::weight, 0, 0}, weight);
    addWeight({Kind::spectrum, 0, spectrumBinOf(visible)}, weight);
    addSeries(Kind::total, std::array{injected, deposited, visible, escaped, sums.abandoned.host()[event]});
    addSeries(Kind::material, listOf(sums.materialEnergy, sums.materialOffsets, event));
    addSeries(Kind::depth, listOf(sums.depthEnergy, sums.profileOffsets, event));
    addSeries(Kind::radius, listOf(sums.radiusEnergy, sums.profileOffsets, event));
    const auto groups = listOf(sums.layerGroup, sums.layerOffsets, event);
    const auto numbers = listOf(sums.layerNumber, sums.layerOffsets, event);
    const auto energies = listOf(sums.layerEnergy, sums.layerOffsets, event);
    for (std::size_t row = 0; row < groups.size(); ++row) {
      addValue({Kind::layer, groups[row], numbers[row]}, energies[row], weight);
    }
    if (deposited + escaped != injected) {
      const double miss = std::abs((deposited + escaped) / injected - 1);
      worstBalance_ = std::max(worstBalance_, std::isfinite(miss) ? miss : 1);
    }
  }
  counts_.tracks += sumOf(sums.tracks);
  counts_.leptonSteps += sumOf(sums.leptonSteps);
  counts_.photonSteps += sumOf(sums.photonSteps);
  counts_.loopers += sumOf(sums.loopers);
  counts_.stuck += sumOf(sums.stuck);
  counts_.outside += sumOf(sums.outside);
  counts_.hits += showers.hits.size();
  counts_.escapes += showers.escapes.size();
  counts_.otherParticles += countOtherSpecies(primaries);
}

void ShowerStatistics::addValue(const Key& key, double value, double weight) {
  if (value != 0) {
    Sums& sums = sums_[key];
    sums.linear.add(weight * value);
    sums.square.add(weight * value * value);
  }
}

void ShowerStatistics::addWeight(const Key& key, double weight) {
  Sums& sums = sums_[key];
  sums.linear.add(weight);
  sums.square.add(weight * weight);
}

void ShowerStatistics::merge(const ShowerStatistics& other) {
  for (const auto& [key, theirs] : other.sums_) {
    Sums& ours = sums_[key];
    ours.linear.merge(theirs.linear);
    ours.square.merge(theirs.square);
  }
  for (const auto count : allCounts) {
    counts_.*count += other.counts_.*count;
  }
  worstBalance_ = std::max(worstBalance_, other.worstBalance_);
}

std::string ShowerStatistics::save() const {
  SumsWriter words;
  words.put(savedFormat);
  for (const auto count : allCounts) {
    words.put(counts_.*count);
  }
  words.put(std::bit_cast<std::int64_t>(worstBalance_));
  words.put(std::ssize(sums_));
  for (const auto& [key, sums] : sums_) {
    words.put(static_cast<int>(key.kind));
    words.put(key.group);
    words.put(key.index);
    sums.linear.save(words);
    sums.square.save(words);
  }
  return words.bytes();
}

void ShowerStatistics::load(std::string_view bytes) {
  using Limits = std::numeric_limits<int>;
  SumsReader words{bytes};
  words.expect(savedFormat);
  for (const auto count : allCounts) {
    counts_.*count = words.nextCount();
  }
  worstBalance_ =
      std::bit_cast<double>(words.next(0, std::bit_cast<std::int64_t>(std::numeric_limits<double>::max())));
  for (std::int64_t left = words.nextCount(); left > 0; --left) {
    const auto kind = static_cast<Kind>(words.next(0, static_cast<int>(Kind::weight)));
    const auto group = static_cast<int>(words.next(0, Limits::max()));
    const auto index = static_cast<int>(kind == Kind::spectrum ? words.next(0, spectrumBins - 2)
                                                               : words.next(Limits::min(), Limits::max()));
    Sums& sums = sums_[{kind, group, index}];
    sums.linear = ExactSum::load(words);
    sums.square = ExactSum::load(words);
  }
  words.expectEnd();
}

std::array<double, 2> ShowerStatistics::sumsOf(const Key& key) const {
  const auto found = sums_.find(key);
  if (found == sums_.end()) {
    return {};
  }
  return {found->second.linear.value(), found->second.square.value()};
}

/// Unequal weights count as Kish's effective number of events.
Spread ShowerStatistics::spreadOf(const Key& key) const {
  const auto [weights, squaredWeights] = sumsOf({Kind::weight, 0, 0});
  if (weights == 0) {
    return {};
  }
  const auto [linear, square] = sumsOf(key);
  const double mean = linear / weights;
  const double events = weights * weights / squaredWeights;
  if (!(events > 1)) {
    return {.mean = mean};
  }
  const double variance = std::max(square / weights - mean * mean, 0.0) * events / (events - 1);
  return {mean, std::sqrt(variance), std::sqrt(variance / events)};
}

std::vector<Spread> ShowerStatistics::series(Kind kind, int group, int count) const {
  std::vector<Spread> spreads;
  spreads.reserve(count);
  for (int index = 0; index < count; ++index) {
    spreads.push_back(spreadOf({kind, group, index}));
  }
  return spreads;
}

std::optional<Estimate> ShowerStatistics::visibleSpectrum() const {
  const auto first = sums_.lower_bound({Kind::spectrum, 0, 1});
  const auto end = sums_.lower_bound({Kind::spectrum, 0, spectrumBins});
  const double allWeights = sumsOf({Kind::weight, 0, 0})[0];
  if (first == end || allWeights == 0) {
    return std::nullopt;
  }
  Estimate spectrum{"visible", "Share of the events [1/GeV] against visible energy [GeV]", {}, {}, {}};
  const auto append = [&](int bin, double width) {
    const auto [weights, squaredWeights] = sumsOf({Kind::spectrum, 0, bin});
    spectrum.values.push_back(weights / allWeights / width);
    spectrum.errors.push_back(std::sqrt(squaredWeights) / std::abs(allWeights) / width);
  };
  append(0, 1);
  spectrum.edges.push_back(lowEdgeOf(first->first.index));
  for (int bin = first->first.index; bin <= std::prev(end)->first.index; ++bin) {
    spectrum.edges.push_back(lowEdgeOf(bin + 1));
    append(bin, lowEdgeOf(bin + 1) - lowEdgeOf(bin));
  }
  spectrum.values.push_back(noValue);
  spectrum.errors.push_back(0);
  return spectrum;
}

Estimate profileOf(std::string name, std::string title, std::span<const Spread> bins, double low,
                   double pitch) {
  Estimate profile{std::move(name), std::move(title), {low}, {noValue}, {0}};
  for (const Spread& bin : bins) {
    profile.edges.push_back(low + pitch * static_cast<double>(profile.edges.size()));
    profile.values.push_back(bin.mean);
    profile.errors.push_back(bin.error);
  }
  profile.values.push_back(noValue);
  profile.errors.push_back(0);
  return profile;
}

std::optional<double> containmentRadius(std::span<const Spread> profile, double pitch, double share) {
  double missing = 0;
  for (const Spread& bin : profile) {
    missing += share * bin.mean;
  }
  for (int bin = 0; bin + 1 < std::ssize(profile) && missing > 0; ++bin) {
    if (profile[bin].mean >= missing) {
      return pitch * (bin + missing / profile[bin].mean);
    }
    missing -= profile[bin].mean;
  }
  return std::nullopt;
}

}  // namespace bt
