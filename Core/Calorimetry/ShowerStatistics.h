#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "Core/Analysis/Histogram.h"
#include "Core/Transport/Transport.h"

namespace bt {

/// Of a quantity over the events, each with its weight.
struct Spread {
  double mean = 0;
  double rms = 0;    ///< about the mean
  double error = 0;  ///< of the mean
};

/// Sums over events of where their energy went, in GeV. They merge exactly.
class ShowerStatistics {
public:
  /// `visible` is the energy of the hits.
  enum class Total { injected, deposited, visible, escaped, abandoned };

  /// Over all events, without weights. `otherParticles` are final ones of species that are not transported.
  struct Counts {
    std::int64_t tracks = 0, leptonSteps = 0, photonSteps = 0, loopers = 0, stuck = 0, outside = 0;
    std::int64_t hits = 0, escapes = 0, otherParticles = 0;
  };

  /// `weights` holds each event's weight, or nothing for 1.
  void add(const Particles& primaries, const Showers& showers, std::span<const double> weights);
  void merge(const ShowerStatistics& other);
  std::string save() const;
  void load(std::string_view bytes);

  const Counts& counts() const { return counts_; }
  /// The largest share of an event's injected energy that was neither deposited nor escaped, or was so twice.
  double worstBalance() const { return worstBalance_; }

  Spread total(Total which) const { return spreadOf({Kind::total, 0, static_cast<int>(which)}); }
  Spread inMaterial(int material) const { return spreadOf({Kind::material, 0, material}); }
  std::vector<Spread> layers(int group, int count) const { return series(Kind::layer, group, count); }
  std::vector<Spread> depthProfile(int bins) const { return series(Kind::depth, 0, bins); }
  std::vector<Spread> radialProfile(int bins) const { return series(Kind::radius, 0, bins); }

  /// The share of the events for each GeV of visible energy, in 128 bins an octave from the lowest value to
  /// the highest. The underflow is the share of those with none. Nothing if no event had any.
  std::optional<Estimate> visibleSpectrum() const;

private:
  enum class Kind { total, material, layer, depth, radius, spectrum, weight };
  struct Key {
    Kind kind;
    int group, index;
    auto operator<=>(const Key&) const = default;
  };
  /// Of w x and of w x^2; for weights themselves, of w and of w^2.
  struct Sums {
    ExactSum linear, square;
  };

  void addValue(const Key& key, double value, double weight);
  void addWeight(const Key& key, double weight);
  std::array<double, 2> sumsOf(const Key& key) const;
  Spread spreadOf(const Key& key) const;
  std::vector<Spread> series(Kind kind, int group, int count) const;

  std::map<Key, Sums> sums_;  ///< only those that got anything
  Counts counts_;
  double worstBalance_ = 0;
};

/// Mean deposits in bins of equal width, the first of which starts at `low`.
Estimate profileOf(std::string name, std::string title, std::span<const Spread> bins, double low,
                   double pitch);

/// The radius that holds this share of a radial profile, interpolated within its bin. Nothing if that is the
/// last bin, which takes the overflow.
std::optional<double> containmentRadius(std::span<const Spread> profile, double pitch, double share);

}  // namespace bt
