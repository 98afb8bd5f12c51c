#include "Core/Simulation/TrackerSimulator.h"

#include <algorithm>

#include "Core/Base/Error.h"
#include "Core/Compute/Primitives.h"
#include "Core/Simulation/detail/TrackerKernels.h"

namespace bt {

struct detail::Surfaces {
  explicit Surfaces(const Detector& detector) : layers{detector.layers}, field{detector.field} {
    for (const Layer& layer : detector.layers) {
      outerRadius = std::max(outerRadius, layer.rMax + margin);
      halfLength = std::max({halfLength, layer.zMax + margin, margin - layer.zMin});
    }
    cylinders = middlesOf(detector, LayerKind::barrel);
    discs = middlesOf(detector, LayerKind::endcap);
  }

  static std::vector<Surface> middlesOf(const Detector& detector, LayerKind kind) {
    std::vector<Surface> middles;
    for (int index = 0; index < std::ssize(detector.layers); ++index) {
      const Layer& layer = detector.layers[index];
      if (layer.kind == kind) {
        middles.push_back({kind == LayerKind::barrel ? between(layer.rMin, layer.rMax, 0.5)
                                                     : between(layer.zMin, layer.zMax, 0.5),
                           index});
      }
    }
    std::ranges::stable_sort(middles, {}, &Surface::position);
    return middles;
  }

  SurfacesView on(Queue& queue) const {
    // In a field like CMS's, steps of 20 mm put a 0.5 GeV particle within about 1 um of its place.
    const double size = outerRadius + halfLength;
    const bool uniform = field.linearZ == 0 && field.quadraticZ == 0 && field.quadraticR == 0;
    const double longestStep = uniform ? size : std::max(20 * units::mm, size / 1000);
    return {layers.on(queue), cylinders.on(queue), discs.on(queue), field,
            outerRadius,      halfLength,          longestStep};
  }

  static constexpr double margin = 1 * units::mm;

  Column<Layer> layers;
  Column<Surface> cylinders, discs;
  SolenoidField field;
  double outerRadius = 0;
  double halfLength = 0;
};

namespace {

SimulatedHits sortHits(Queue& queue, Span<const Layer> layers, int events,
                       Span<const detail::LooseHit> loose) {
  const int size = loose.size();
  auto cellCounts = queue.zeros<int>(std::int64_t{events} * layers.size());
  auto cellOffsets = queue.allocate<int>(cellCounts.size() + std::int64_t{1});
  queue.launch(size, detail::CountCells{loose, cellCounts});
  prefixSum(queue, cellCounts, cellOffsets);

  auto buckets = queue.allocate<int>(size);
  auto bucketOffsets = queue.allocate<int>(size + std::int64_t{1});
  auto places = queue.allocate<int>(size);
  auto byBucket = queue.allocate<int>(size);
  queue.launch(size, detail::ChooseBuckets{loose, cellOffsets, buckets});
  groupByKey(queue, buckets, bucketOffsets, places);
  invertPermutation(queue, places, byBucket);

  SimulatedHits result;
  Hits& hits = result.hits;
  HitTruth& truth = result.truth;
  for (Column<int>* offsets : {&hits.offsets, &truth.offsets}) {
    queue.launch(events + 1,
                 detail::TakeEvery{cellOffsets, layers.size(), offsets->reset(queue, events + 1)});
  }
  hits.covariance[3] = queue.zeros<float>(size);
  hits.covariance[4] = queue.zeros<float>(size);
  hits.module = queue.zeros<int>(size);
  hits.cluster = queue.zeros<std::uint32_t>(size);
  hits.mask = queue.zeros<std::uint64_t>(size);
  queue.launch(size, detail::WriteHits{.layers = layers,
                                       .hits = loose,
                                       .buckets = buckets,
                                       .bucketOffsets = bucketOffsets,
                                       .byBucket = byBucket,
                                       .layer = hits.layer.reset(queue, size),
                                       .x = hits.x.reset(queue, size),
                                       .y = hits.y.reset(queue, size),
                                       .z = hits.z.reset(queue, size),
                                       .xx = hits.covariance[0].reset(queue, size),
                                       .xy = hits.covariance[1].reset(queue, size),
                                       .yy = hits.covariance[2].reset(queue, size),
                                       .zz = hits.covariance[5].reset(queue, size),
                                       .particle = truth.particle.reset(queue, size),
                                       .order = truth.order.reset(queue, size),
                                       .trueX = truth.x.reset(queue, size),
                                       .trueY = truth.y.reset(queue, size),
                                       .trueZ = truth.z.reset(queue, size),
                                       .px = truth.px.reset(queue, size),
                                       .py = truth.py.reset(queue, size),
                                       .pz = truth.pz.reset(queue, size)});
  return result;
}

}  // namespace

TrackerSimulator::TrackerSimulator(const Detector& detector, const TrackerSimulationConfig& config)
    : config_{config} {
  check(detector);
  const bool isChance = config.inefficiency >= 0 && config.inefficiency <= 1;
  if (!isChance || config.noiseHits < 0) {
    throw InputError("the tracker's inefficiency must be from 0 to 1, and its noise hits 0 or more");
  }
  surfaces_ = std::make_shared<detail::Surfaces>(detector);
}

SimulatedHits TrackerSimulator::simulate(Queue& queue, const Particles& particles, const RandomKey<>& key,
                                         std::span<const std::uint64_t> events) const {
  if (std::ssize(events) != particles.events()) {
    throw Error(concat(events.size(), " event numbers were given for ", particles.events(), " events"));
  }
  const detail::SurfacesView surfaces = surfaces_->on(queue);
  const auto numbers = queue.upload(events);
  const int rows = particles.status.size();
  const std::int64_t noise = std::ssize(events) * surfaces.layers.size() * config_.noiseHits;

  Buffer<detail::LooseHit> loose;
  const auto follow = [&](std::int64_t capacity) {
    loose = queue.allocate<detail::LooseHit>(noise + capacity);
    auto count = queue.zeros<std::int64_t>(1);
    queue.launch(rows, detail::FollowParticles{
                           .surfaces = surfaces,
                           .key = key,
                           .events = numbers,
                           .inefficiency = config_.inefficiency,
                           .offsets = particles.offsets.on(queue),
                           .status = particles.status.on(queue),
                           .charge = particles.charge.on(queue),
                           .px = particles.px.on(queue),
                           .py = particles.py.on(queue),
                           .pz = particles.pz.on(queue),
                           .mass = particles.mass.on(queue),
                           .x = particles.x.on(queue),
                           .y = particles.y.on(queue),
                           .z = particles.z.on(queue),
                           .hits = loose.span().slice(static_cast<int>(noise), static_cast<int>(capacity)),
                           .count = count});
    return queue.read(count.span(), 0);
  };
  // Few detectors give more hits a particle than this. If one does, the count is known the second time.
  constexpr int likelyHits = 24;
  const std::int64_t capacity = std::int64_t{rows} * std::min(surfaces.layers.size(), likelyHits);
  const std::int64_t crossings = follow(capacity);
  if (crossings > capacity) {
    follow(crossings);
  }
  queue.launch(static_cast<int>(noise),
               detail::MakeNoise{surfaces.layers, key, numbers, config_.noiseHits, loose});
  return sortHits(queue, surfaces.layers, particles.events(),
                  loose.span().first(static_cast<int>(noise + crossings)));
}

}  // namespace bt
