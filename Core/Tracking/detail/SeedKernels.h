#pragma once

// From the Seeds product to the start of the search.

#include "Core/Tracking/detail/RouteKernels.h"
#include "Core/Tracking/detail/TrackTable.h"

namespace bt::detail {

/// Turns the hit lists of a product into places among the records. A list is kept if its length is within
/// bounds and all its hits exist and are usable.
struct LinkHits {
  static constexpr KernelInfo info{"tracking", "LinkHits", Lanes::one, 2048};
  Span<const int> listOffsets, listHits;
  Span<const int> hitOffsets;  ///< by event
  Span<const int> places;      ///< empty if records are in the hits' order
  Span<const HitRecord> records;
  Span<const int> firstUnsearched;  ///< unusable hits lie from this record on; empty if anywhere
  int fewest, most;
  TrackView table;

  BT_KERNEL void operator()(int row) const {
    const int begin = listOffsets[row];
    const int count = listOffsets[row + 1] - begin;
    const int firstHit = hitOffsets[table.event[row]];
    const int hitsInEvent = hitOffsets[table.event[row] + 1] - firstHit;
    const int firstSuspect = firstUnsearched.empty() ? 0 : firstUnsearched[0];
    bool valid = count >= fewest && count <= most;
    for (int k = begin; valid && k < begin + count; ++k) {
      valid = listHits[k] >= 0 && listHits[k] < hitsInEvent;
      if (valid) {
        table.hits[k] = places.empty() ? firstHit + listHits[k] : places[firstHit + listHits[k]];
        valid = table.hits[k] < firstSuspect || isFinite(records[table.hits[k]].x);
      }
    }
    table.seed[row] = row;
    table.hitBegin[row] = begin;
    table.hitCount[row] = valid ? count : 0;
    table.holes[row] = table.tailHoles[row] = table.overlaps[row] = table.seedHits[row] = 0;
    table.score[row] = 0;
    table.keep[row] = valid ? 1 : 0;
  }
};

/// By layer number, for seeds that come with their hits in any order.
struct SortSeedHits {
  static constexpr KernelInfo info{"tracking", "SortSeedHits", Lanes::one, 2048};
  TrackView seeds;
  Span<const HitRecord> records;

  BT_KERNEL void operator()(int row) const {
    const Span<int> hits = seeds.hits.slice(seeds.hitBegin[row], seeds.hitCount[row]);
    for (int k = 1; k < hits.size(); ++k) {
      const int hit = hits[k];
      int place = k;
      for (; place > 0 && records[hits[place - 1]].layer > records[hit].layer; --place) {
        hits[place] = hits[place - 1];
      }
      hits[place] = hit;
    }
  }
};

/// The state columns of Seeds on the device.
template <class T>
struct SeedColumns {
  Span<T> x, y, z, qOverPt, phi, theta;
  Span<T> covariance[21];
  Span<T> chi2;
};

struct LoadSeeds {
  static constexpr KernelInfo info{"tracking", "LoadSeeds", Lanes::floats, 2048};
  SeedColumns<const float> seeds;
  Span<const int> seedAlgorithm;
  int algorithm;
  FieldView field;
  TrackView table;
  Span<int> otherCount, invalidCount;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    constexpr float largestAngle = 1000;  // beyond it, a float no longer holds a direction
    const Real phi = items.load(seeds.phi);
    const Real theta = items.load(seeds.theta);
    const auto azimuth = sinCos(phi);
    const auto polar = sinCos(theta);
    const HelixPoint<Real> point{
        items.load(seeds.x), items.load(seeds.y),   items.load(seeds.z),      azimuth.cos,
        azimuth.sin,         polar.cos / polar.sin, items.load(seeds.qOverPt)};
    SymMatrix<Real, 6> given;
    BT_UNROLL
    for (int i = 0; i < given.count; ++i) {
      given.elements[i] = items.load(seeds.covariance[i]);
    }

    // A shift along the track is no deviation: slide it back, which changes z and phi.
    const Real curvature = bendingAt(point, field) * point.qOverPt;
    Matrix<Real, 5, 6, patternOf("xx.... xxx... xx..x. .....x ...x..")> jacobian{};
    jacobian(0, 0) = -point.sinPhi;
    jacobian(0, 1) = point.cosPhi;
    jacobian(1, 0) = -point.cotTheta * point.cosPhi;
    jacobian(1, 1) = -point.cotTheta * point.sinPhi;
    jacobian(1, 2) = 1.0F;
    jacobian(2, 0) = -curvature * point.cosPhi;
    jacobian(2, 1) = -curvature * point.sinPhi;
    jacobian(2, 4) = 1.0F;
    jacobian(3, 5) = -fma(point.cotTheta, point.cotTheta, 1.0F);
    jacobian(4, 3) = 1.0F;
    const SymMatrix<Real, 5> covariance = similarity(jacobian, given);
    const TrackState<Real> state{point, factorise(covariance)};

    const Real chi2 = items.load(seeds.chi2);
    auto valid = items.load(table.keep) != 0 && isSound(state) && isFinite(chi2) && abs(phi) < largestAngle &&
                 theta > 0.0F && theta < pi<float>;
    BT_UNROLL
    for (int i = 1; i < 5; ++i) {
      valid = valid && state.covariance.diagonal(i) > 4e-7F * covariance(i, i);  // else it is only rounding
    }
    const Ints<N> meantFor = items.load(seedAlgorithm);
    const auto ours = MaskOf<Real>{algorithm == 0} || meantFor == 0 || meantFor == algorithm;
    table.states.store(items, state);
    items.store(table.chi2, chi2);
    items.store(table.seedHits, items.load(table.hitCount));
    items.store(table.seedQOverPt, point.qOverPt);
    items.store(table.seedCotTheta, point.cotTheta);
    // Seeds rank by their hits, then by chi2.
    items.store(table.score,
                fma(convert<float>(items.load(table.hitCount)), 100.0F, -clamp(chi2, 0.0F, 99.0F)));
    items.store(table.keep, oneIf<Ints<N>>(valid && ours));
    items.count(otherCount[0], !ours);
    items.count(invalidCount[0], ours && !valid);
  }
};

/// Orders seeds by region, event, eta and phi, so that neighbouring lanes want neighbouring hits.
struct FindSeedKeys {
  static constexpr KernelInfo info{"tracking", "FindSeedKeys"};
  TrackView seeds;
  Span<const int> region;
  int regions, events, etaBins, phiBins;
  Span<int> key;
  Span<int> strayCount;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    const auto binOf = [](Real fraction, int bins) {
      return convert<int>(clamp(fraction * static_cast<float>(bins), 0.0F, static_cast<float>(bins - 1)));
    };
    const HelixPoint<Real> point = seeds.states.load(items).point;
    const Ints<N> etaBin = binOf(fma(asinh(point.cotTheta), 1.0F / 6, 0.5F), etaBins);
    const Ints<N> phiBin = binOf(fma(atan2(point.y, point.x), 0.5F / pi<float>, 0.5F), phiBins);
    const Ints<N> given = items.load(region);
    const auto kept = items.load(seeds.keep) != 0;
    const auto known = given >= 0 && given < regions;
    const Ints<N> group = select(kept && known, given, 0) * events + items.load(seeds.event);
    const Ints<N> found = (group * etaBins + etaBin) * phiBins + phiBin;
    items.store(key, select(kept && known, found, regions * events * etaBins * phiBins));
    items.count(strayCount[0], kept && !known);
  }
};

/// values[i] = from[i * stride].
struct PickEvery {
  static constexpr KernelInfo info{"tracking", "PickEvery", Lanes::one};
  Span<const int> from;
  int stride;
  Span<int> values;

  BT_KERNEL void operator()(int item) const { values[item] = from[item * stride]; }
};

/// Gives each row of the track table its seed, its part of the plan, and room for its hits.
struct PlaceSeeds {
  static constexpr KernelInfo info{"tracking", "PlaceSeeds", Lanes::one, 2048};
  TrackView seeds;
  Span<const int> source, region;
  Span<const HitRecord> records;
  Span<const int> stepAfterLayer;  ///< by region, then layer
  Span<const int> planOffsets;
  int layers;
  int mostStopsAdded;
  TrackView tracks;
  Span<int> firstStep, endStep;
  Span<int> room;

  BT_KERNEL void operator()(int track) const {
    const int seed = source[track];
    const int lastHit = seeds.hits[seeds.hitBegin[seed] + seeds.hitCount[seed] - 1];
    firstStep[track] = stepAfterLayer[region[seed] * layers + records[lastHit].layer];
    tracks.seedQOverPt[track] = seeds.seedQOverPt[seed];
    tracks.seedCotTheta[track] = seeds.seedCotTheta[seed];
    tracks.seedHits[track] = seeds.hitCount[seed];
    room[track] = seeds.hitCount[seed] + mostStopsAdded;
    endStep[track] = planOffsets[region[seed] + 1];
    tracks.event[track] = seeds.event[seed];
    tracks.seed[track] = seed;
    tracks.keep[track] = 1;
  }
};

}  // namespace bt::detail
