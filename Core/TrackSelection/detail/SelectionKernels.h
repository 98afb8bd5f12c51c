#pragma once

#include "Core/TrackSelection/BoostedTrees.h"
#include "Core/TrackSelection/TrackFeatures.h"
#include "Core/TrackSelection/detail/Course.h"
#include "Core/TrackSelection/detail/ListKernels.h"

namespace bt::detail::selection {

struct FeatureSpans {
  Span<float> values[TrackFeature::count];
};

struct FindFeatures {
  static constexpr KernelInfo info{"track_selection", "FindFeatures", Lanes::one, 1024};
  ListView lists;
  FitColumns<const float> fit;
  Span<const int> holes, hitLayer;
  Span<const float> hitX, hitY, hitZ;
  BeamView beam;
  DetectorView detector;
  FeatureSpans features;

  BT_KERNEL void operator()(int track) const {
    const BeamLine<float> line = beam.lineOf(lists.event[track]);
    const Course course{fit.pointAt(track), line, detector};
    describeFit(track, course.perigee(), line);
    describeHits(track, course);
  }

  /// Huge values and NaN become the largest that a model sees.
  template <class T>
  BT_KERNEL void set(int feature, int track, T value) const {
    features.values[feature][track] = max(min(static_cast<float>(value), 1e9F), -1e9F);
  }

  BT_KERNEL void describeFit(int track, const HelixPoint<float>& perigee, const BeamLine<float>& line) const {
    const int event = lists.event[track];
    const float d0 = abs(perigee.across(perigee.x - line.xAt(perigee.z), perigee.y - line.yAt(perigee.z)));
    const float beamVariance = beam.x.empty() ? 0.0F
                                              : square(beam.sigmaX[event] * perigee.sinPhi) +
                                                    square(beam.sigmaY[event] * perigee.cosPhi);
    const auto freedom = static_cast<float>(max(2 * lists.sizeOf(track) - 5, 1));
    set(TrackFeature::pt, track, 1 / abs(perigee.qOverPt));
    set(TrackFeature::absEta, track, abs(asinh(perigee.cotTheta)));
    set(TrackFeature::chi2PerDof, track, fit.chi2[track] / freedom);
    set(TrackFeature::chi2Excess, track, (fit.chi2[track] - freedom) / sqrt(2 * freedom));
    set(TrackFeature::absD0, track, d0);
    set(TrackFeature::absZ0, track, abs(perigee.z - line.z));
    set(TrackFeature::d0Significance, track, d0 / sqrt(fit.variance(0)[track] + beamVariance));
    set(TrackFeature::d0Error, track, sqrt(fit.variance(0)[track]));
    set(TrackFeature::z0Error, track, sqrt(fit.variance(1)[track]));
    set(TrackFeature::relativePtError, track, sqrt(fit.variance(4)[track]) / abs(perigee.qOverPt));
  }

  BT_KERNEL LayerPoint placeOf(int hit) const {
    return {hitX[hit], hitY[hit], hitZ[hit], clamp(hitLayer[hit], 0, detector.layers.size() - 1)};
  }

  BT_KERNEL void describeHits(int track, const Course& course) const {
    const Span<const int> hits = lists.of(track);
    LayerSet seen;
    int layers = 0;
    int pixelLayers = 0;
    for (int k = 0; k < hits.size(); ++k) {
      const int layer = clamp(hitLayer[hits[k]], 0, detector.layers.size() - 1);
      const int isNew = seen.has(layer) ? 0 : 1;
      layers += isNew;
      pixelLayers += isNew * detector.layers[layer].pixel;
      seen.add(layer);
    }
    const LayerPoint first = hits.empty() ? LayerPoint{} : placeOf(hits[0]);
    const LayerPoint last = hits.empty() ? LayerPoint{} : placeOf(hits[hits.size() - 1]);
    int inside = 0;
    int between = 0;
    int outside = 0;
    course.forEachCrossing(seen, [&](const LayerPoint& crossing, float /*path*/) {
      if (course.comesBefore(crossing, first)) {
        ++inside;
      } else {
        ++(course.comesBefore(crossing, last) ? between : outside);
      }
    });
    set(TrackFeature::hits, track, hits.size());
    set(TrackFeature::layers, track, layers);
    set(TrackFeature::pixelLayers, track, pixelLayers);
    set(TrackFeature::holes, track, holes[track]);
    set(TrackFeature::missedInside, track, inside);
    set(TrackFeature::missedBetween, track, between);
    set(TrackFeature::missedOutside, track, outside);
    set(TrackFeature::firstRadius, track, sqrt(dot(first.x, first.x, first.y, first.y)));
  }
};

struct Split {
  int feature;
  float threshold;
};

/// Each tree is filled up to its depth and folded from the leaves up. Every lane then does the same work, and
/// needs no gather. One lane, as a GPU thread is, walks down instead, and needs no arrays.
struct ScoreByTrees {
  static constexpr KernelInfo info{"track_selection", "ScoreByTrees", Lanes::floats, 2048};
  FeatureSpans features;
  Span<const int> depths;    ///< of each tree, at least 1
  Span<const Split> splits;  ///< tree by tree, the deepest level first
  Span<const float> leaves;
  float bias;
  Span<float> score;

  BT_KERNEL void operator()(Items<1> item) const {
    float sum = bias;
    for (int tree = 0, firstLeaf = 0; tree < depths.size(); firstLeaf += 1 << depths[tree++]) {
      int node = 0;
      for (int width = 1; width < 1 << depths[tree]; width *= 2) {
        const Split split = splits[firstLeaf - tree + (1 << depths[tree]) - 2 * width + node];
        node = 2 * node + (item.load(features.values[split.feature]) <= split.threshold ? 0 : 1);
      }
      sum += leaves[firstLeaf + node];
    }
    item.store(score, sum);
  }

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Floats<N>;
    Real values[TrackFeature::count];
    for (int feature = 0; feature < TrackFeature::count; ++feature) {
      values[feature] = items.load(features.values[feature]);
    }
    Real sum{bias};
    Real folded[1 << (BoostedTrees::maxDepth - 1)];
    int split = 0;
    int leaf = 0;
    const auto choose = [&](Real below, Real above) {
      const Split next = splits[split++];
      return select(values[next.feature] <= next.threshold, below, above);
    };
    for (int tree = 0; tree < depths.size(); ++tree) {
      int width = 1 << (depths[tree] - 1);
      Real latest{0};
      for (int i = 0; i < width; ++i, leaf += 2) {
        folded[i] = latest = choose(Real{leaves[leaf]}, Real{leaves[leaf + 1]});
      }
      for (width /= 2; width > 0; width /= 2) {
        for (int i = 0, child = 0; i < width; ++i, child += 2) {
          folded[i] = latest = choose(folded[child], folded[child + 1]);
        }
      }
      sum += latest;
    }
    items.store(score, sum);
  }
};

struct ApplyCuts {
  static constexpr KernelInfo info{"track_selection", "ApplyCuts"};
  FeatureSpans features;
  Span<const float> score;  ///< empty without a model
  float threshold, minHits, minPt, maxChi2PerDof, maxD0, maxZ0;
  Span<int> keep;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const auto value = [&](int feature) { return items.load(features.values[feature]); };
    auto passes = value(TrackFeature::hits) >= minHits && value(TrackFeature::pt) >= minPt &&
                  value(TrackFeature::chi2PerDof) <= maxChi2PerDof && value(TrackFeature::absD0) <= maxD0 &&
                  value(TrackFeature::absZ0) <= maxZ0;
    if (!score.empty()) {
      passes = passes && items.load(score) >= threshold;
    }
    items.store(keep, oneIf<Ints<N>>(passes));
  }
};

struct CopyScores {
  static constexpr KernelInfo info{"track_selection", "CopyScores"};
  Span<const float> from;
  Span<float> to;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    items.store(to, items.load(from));
  }
};

}  // namespace bt::detail::selection
