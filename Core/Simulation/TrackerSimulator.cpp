#include "Core/Simulation/TrackerSimulator.h"

#include <algorithm>

#include "Core/Base/Error.h"
#include "Core/Compute/Primitives.h"
#include "Core/Simulation/detail/SortKernels.h"
#include "Core/Simulation/detail/TrackerKernels.h"
#include "Core/Simulation/detail/TrackerTables.h"

namespace bt {
namespace {

SimulatedHits sortHits(Queue& queue, const detail::TrackerView& tracker, int events,
                       Span<const detail::LooseHit> loose) {
  const Span<const detail::TrackerLayer> layers = tracker.layers;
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
  hits.mask = queue.zeros<std::uint64_t>(size);
  const auto element = [&](int index) { return hits.covariance[index].reset(queue, size); };
  queue.launch(size, detail::WriteHits{.layers = layers,
                                       .planes = tracker.planes,
                                       .hits = loose,
                                       .buckets = buckets,
                                       .bucketOffsets = bucketOffsets,
                                       .byBucket = byBucket,
                                       .layer = hits.layer.reset(queue, size),
                                       .moduleIndex = hits.module.reset(queue, size),
                                       .cluster = hits.cluster.reset(queue, size),
                                       .x = hits.x.reset(queue, size),
                                       .y = hits.y.reset(queue, size),
                                       .z = hits.z.reset(queue, size),
                                       .covariance = {element(0), element(1), element(2), element(3),
                                                      element(4), element(5)},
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

void check(const TrackerSimulationConfig& config) {
  const auto isWithin = [](double value, double highest) { return value >= 0 && value <= highest; };
  if (!isWithin(config.inefficiency, 1) || !isWithin(config.stripInefficiency, 1) ||
      !isWithin(config.noiseFraction, 1)) {
    throw InputError("the tracker's inefficiencies and its noise fraction must be from 0 to 1");
  }
  if (config.noiseHits < 0 || !(config.interactionsPerX0 >= 0) || !isWithin(config.looperTurns, 100)) {
    throw InputError(
        "the tracker's noise hits and interactions must be 0 or more, and its looper turns from 0 to 100");
  }
}

}  // namespace

TrackerSimulator::TrackerSimulator(const Detector& detector, const TrackerSimulationConfig& config)
    : config_{config} {
  check(detector);
  check(config);
  tables_ = std::make_shared<detail::TrackerTables>(detector);
}

SimulatedHits TrackerSimulator::simulate(Queue& queue, const Particles& particles, const RandomKey<>& key,
                                         std::span<const std::uint64_t> events,
                                         ParticleLosses* losses) const {
  using detail::Tally;
  if (std::ssize(events) != particles.events()) {
    throw Error(concat(events.size(), " event numbers were given for ", particles.events(), " events"));
  }
  const detail::TrackerView tracker = tables_->on(queue);
  const auto numbers = queue.upload(events);
  const int rows = particles.status.size();
  const std::int64_t noise = std::ssize(events) * tracker.layers.size() * config_.noiseHits;

  auto daughters = queue.zeros<std::uint64_t>(rows);
  queue.launch(particles.parent.size(),
               detail::FindDaughters{particles.offsets.on(queue), particles.parent.on(queue), daughters});

  Buffer<detail::LooseHit> loose;
  const auto makeHits = [&](std::int64_t capacity) {
    loose = queue.allocate<detail::LooseHit>(capacity);
    auto tallies = queue.zeros<std::int64_t>(Tally::size);
    const detail::HitSink sink{loose, tallies.span().slice(Tally::hits, 1)};
    queue.launch(rows, detail::FollowParticles{.tracker = tracker,
                                               .config = config_,
                                               .key = key,
                                               .events = numbers,
                                               .offsets = particles.offsets.on(queue),
                                               .pdgId = particles.pdgId.on(queue),
                                               .status = particles.status.on(queue),
                                               .endVertex = particles.endVertex.on(queue),
                                               .daughters = daughters,
                                               .charge = particles.charge.on(queue),
                                               .px = particles.px.on(queue),
                                               .py = particles.py.on(queue),
                                               .pz = particles.pz.on(queue),
                                               .mass = particles.mass.on(queue),
                                               .x = particles.x.on(queue),
                                               .y = particles.y.on(queue),
                                               .z = particles.z.on(queue),
                                               .sink = sink,
                                               .tallies = tallies});
    queue.launch(static_cast<int>(noise), detail::MakeNoise{tracker, key, numbers, config_.noiseHits, sink});
    return queue.download(tallies.span());
  };
  // Few detectors give more hits a particle than this. If one does, the count is known the second time.
  constexpr int likelyHits = 24;
  const std::int64_t capacity = noise + std::int64_t{rows} * std::min(tracker.layers.size(), likelyHits);
  const std::vector<std::int64_t> tallies = makeHits(capacity);
  if (tallies[Tally::hits] > capacity) {
    makeHits(tallies[Tally::hits]);
  }
  if (losses != nullptr) {
    *losses = {tallies[Tally::interactions], tallies[Tally::stopped], tallies[Tally::loopers]};
  }
  return sortHits(queue, tracker, particles.events(),
                  loose.span().first(static_cast<int>(tallies[Tally::hits])));
}

}  // namespace bt
