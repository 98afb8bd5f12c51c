#include "Core/Analysis/TrackMatching.h"

#include <algorithm>
#include <numeric>

#include "Core/Base/Error.h"

namespace bt {
namespace {

std::span<const int> rowsOf(const Column<int>& values, const Column<int>& offsets, int parent) {
  const std::span<const int> bounds = offsets.host();
  return values.host().subspan(bounds[parent], bounds[parent + 1] - bounds[parent]);
}

class Matcher {
public:
  Matcher(const TracksAndTruth& input, int event, const MatchingRules& rules)
      : rules_{rules},
        owners_{rowsOf(input.truth.particle, input.truth.offsets, event)},
        given_(owners_.size()) {
    const std::span<const int> particleOffsets = input.particles.offsets.host();
    result_.particles.resize(particleOffsets[event + 1] - particleOffsets[event]);
    const std::span<const int> layers = rowsOf(input.hits.layer, input.hits.offsets, event);
    if (layers.size() != owners_.size()) {
      throw InputError(concat("there are ", layers.size(), " hits, but truth for ", owners_.size()));
    }
    if (!owners_.empty() && std::ranges::max(owners_) >= std::ssize(result_.particles)) {
      throw InputError(concat("a hit's truth names particle ", std::ranges::max(owners_), " of ",
                              result_.particles.size()));
    }

    if (input.seeds != nullptr) {
      forEachList(*input.seeds, event, [this](std::span<const int> hits) { noteSeed(hits); });
    }
    countHits(layers);
    matched_.resize(result_.particles.size());
    forEachList(input.tracks, event,
                [this](std::span<const int> hits) { result_.tracks.push_back(match(hits)); });
  }

  EventMatch result() && { return std::move(result_); }

private:
  /// A track's hits from one particle, or from noise.
  struct Share {
    int owner;
    int hits = 0;
    int newHits = 0;
  };

  int ownerOf(int hit) const { return std::max(owners_[hit], -1); }

  /// Visits each list's hits once each, those of one owner together.
  template <class Visit>
  void forEachList(const HitLists& lists, int event, Visit visit) const {
    std::vector<int> hits;
    for (int row = lists.offsets.host()[event]; row < lists.offsets.host()[event + 1]; ++row) {
      const std::span<const int> listed = rowsOf(lists.hit, lists.hitOffsets, row);
      for (const int hit : listed) {
        if (hit < 0 || hit >= std::ssize(owners_)) {
          throw InputError(concat("a track or seed names hit ", hit, " of ", owners_.size()));
        }
      }
      hits.assign(listed.begin(), listed.end());
      std::ranges::sort(hits, {}, [this](int hit) { return std::pair{ownerOf(hit), hit}; });
      hits.erase(std::unique(hits.begin(), hits.end()), hits.end());
      visit(hits);
    }
  }

  void noteSeed(std::span<const int> hits) {
    for (const int hit : hits) {
      given_[hit] = true;
    }
    if (!hits.empty() && ownerOf(hits.front()) >= 0 && ownerOf(hits.front()) == ownerOf(hits.back())) {
      result_.particles[ownerOf(hits.front())].seeded = true;
    }
  }

  void countHits(std::span<const int> layers) {
    std::vector<int> byLayer(layers.size());
    std::iota(byLayer.begin(), byLayer.end(), 0);
    if (!std::ranges::is_sorted(layers)) {
      std::ranges::sort(byLayer, {}, [&](int hit) { return layers[hit]; });
    }
    std::vector<int> layerCounts(result_.particles.size());
    std::vector<int> lastLayers(result_.particles.size());
    for (const int hit : byLayer) {
      if (const int owner = ownerOf(hit); owner >= 0) {
        ParticleMatch& particle = result_.particles[owner];
        layerCounts[owner] += particle.hits == 0 || lastLayers[owner] != layers[hit] ? 1 : 0;
        lastLayers[owner] = layers[hit];
        ++particle.hits;
        particle.newHits += given_[hit] ? 0 : 1;
        particle.findable = layerCounts[owner] >= rules_.minLayers && particle.newHits >= rules_.minNewHits &&
                            particle.hits >= rules_.minParticleHits;
      }
    }
  }

  TrackMatch match(std::span<const int> hits) {
    Share best{-1};
    Share current{-1};
    int newHits = 0;
    for (const int hit : hits) {
      if (ownerOf(hit) != current.owner) {
        current = {ownerOf(hit)};
      }
      ++current.hits;
      current.newHits += given_[hit] ? 0 : 1;
      newHits += given_[hit] ? 0 : 1;
      // Without new hits, as when the rules let bare seeds count, the given ones decide.
      if (current.newHits >= best.newHits && (current.newHits > 0 || current.hits >= best.hits)) {
        best = current;
      }
      if (current.owner >= 0) {
        int& most = result_.particles[current.owner].mostOnOneTrack;
        most = std::max(most, current.hits);
      }
    }

    const auto size = static_cast<int>(hits.size());
    if (size < rules_.minHits || newHits < rules_.minNewHits) {
      return {TrackMatch::Kind::tooShort};
    }
    const int good = best.newHits;
    const int wrong = size - best.hits;
    if (best.owner < 0 || good < rules_.purity * (good + wrong)) {
      return {TrackMatch::Kind::fake};
    }
    ParticleMatch& particle = result_.particles[best.owner];
    if (good >= rules_.completeness * particle.newHits) {
      particle.firstFinder = particle.found ? particle.firstFinder : static_cast<int>(result_.tracks.size());
      particle.found = true;
      particle.goodHits = std::max(particle.goodHits, good);
    }
    const auto kind = matched_[best.owner] ? TrackMatch::Kind::duplicate : TrackMatch::Kind::match;
    matched_[best.owner] = true;
    return {kind, best.owner, good, wrong};
  }

  MatchingRules rules_;
  std::span<const int> owners_;
  std::vector<bool> given_;
  std::vector<bool> matched_;
  EventMatch result_;
};

}  // namespace

EventMatch matchTracks(const TracksAndTruth& input, int event, const MatchingRules& rules) {
  return Matcher{input, event, rules}.result();
}

TrackTruth labelTracks(const TracksAndTruth& input, double purity) {
  std::vector<int> offsets{0};
  std::vector<int> particles;
  for (int event = 0; event < input.tracks.events(); ++event) {
    const EventMatch match = matchTracks(input, event, {.minHits = 1, .minNewHits = 0, .purity = purity});
    std::ranges::transform(match.tracks, std::back_inserter(particles), &TrackMatch::particle);
    offsets.push_back(static_cast<int>(particles.size()));
  }
  TrackTruth labels;
  labels.offsets = offsets;
  labels.particle = particles;
  return labels;
}

}  // namespace bt
