#include "Core/Lep/LepAnalysis.h"

#include "Core/Base/Error.h"
#include "Core/Lep/detail/BinKernels.h"
#include "Core/Lep/detail/CounterLayout.h"

namespace bt {
namespace {

struct RowBuffers {
  Buffer<int> counts, rows;

  RowBuffers(Queue& queue, const Particles& particles)
      : counts{queue.allocate<int>(particles.events())}, rows{queue.allocate<int>(particles.status.size())} {}

  detail::RowLists<int> toFill() { return {counts, rows}; }
  detail::RowLists<const int> filled() const { return {counts, rows}; }
};

struct FillBuffers {
  Buffer<int> starts, counts, slots;

  FillBuffers(Queue& queue, int events, std::int64_t room)
      : starts{queue.allocate<int>(events)},
        counts{queue.allocate<int>(events)},
        slots{queue.allocate<int>(room)} {}

  detail::FillLists toFill() { return {starts, counts, slots}; }
  Fills filled(int stride) const { return {starts, counts, slots, stride}; }
};

}  // namespace

LepAnalysis::LepAnalysis(LepAnalysisConfig config)
    : config_{std::move(config)}, layout_{std::make_shared<detail::CounterLayout>(config_.measurements)} {}

LepSums LepAnalysis::emptySums() const {
  return {layout_->fingerprint(), WeightedCounts{layout_->slots()}};
}

LepSums LepAnalysis::analyse(Queue& queue, const Particles& particles, const EventInfo* info,
                             std::uint64_t lastEvent) const {
  using detail::BinEvents;
  using detail::BinTracks;
  using detail::LepNotice;
  LepSums sums = emptySums();
  const int events = particles.events();
  if (events == 0) {
    return sums;
  }
  const Span<const int> offsets = particles.offsets.on(queue);
  const detail::ParticlesIn rows = detail::readParticles(queue, particles);

  auto kinds = queue.allocate<int>(rows.status.size());
  queue.launch(kinds.size(),
               detail::ClassifyRows{rows.pdgId, rows.status, rows.charge, layout_->species(queue), kinds});
  RowBuffers stable{queue, particles};
  RowBuffers charged{queue, particles};
  RowBuffers hadrons{queue, particles};
  auto facts = queue.allocate<detail::LepEvent>(events);
  auto notices = queue.zeros<int>(LepNotice::count);
  queue.launch(events, detail::ReadRecords{offsets, rows, kinds, config_.sqrtS, stable.toFill(),
                                           charged.toFill(), hadrons.toFill(), facts, notices});

  const Selection ofCharged{offsets, charged.counts, charged.rows};
  const EventTiles tracks{queue, particles, ofCharged};
  const auto axes = findEventAxes(queue, tracks);
  FillBuffers ofTracks{queue, events, std::int64_t{BinTracks::fillsPerTrack} * tracks.elements()};
  queue.launch(tracks.places(), BinTracks{tracks.spans(), ofCharged, kinds, facts, axes, layout_->axes(queue),
                                          layout_->bins(queue), ofTracks.toFill()});

  const EventTiles tiles{queue, particles, {offsets, stable.counts, stable.rows}};
  const auto shapes = findEventShapes(queue, tiles);
  const auto resolutions = findDurhamResolutions(queue, tiles);
  FillBuffers ofEvents{queue, events,
                       std::int64_t{BinEvents::fillsPerEvent} * events +
                           std::int64_t{BinEvents::mostFillsPerRow} * kinds.size()};
  queue.launch(events, BinEvents{offsets, rows, kinds, charged.counts, hadrons.filled(), facts, shapes,
                                 resolutions, layout_->axes(queue), layout_->bins(queue), ofEvents.toFill()});
  sums.counts.add(queue, {ofEvents.filled(1), ofTracks.filled(detail::tileWidth)}, info);

  const std::vector<int> noticed = queue.download(notices.span());
  sums.events = events;
  sums.eventsAtOtherEnergy = noticed[LepNotice::otherEnergy];
  sums.eventsWithoutBeams = noticed[LepNotice::noBeams];
  sums.crossSection = crossSectionOf(queue, info, lastEvent);
  return sums;
}

std::vector<MeasuredBin> LepAnalysis::predict(const LepSums& sums, const LepMeasurement& measurement,
                                              int weight) const {
  const LepEvents counted = measurement.events == LepEvents::twoCharged ? LepEvents::all : measurement.events;
  const double norm = sumOfWeights(sums, counted, weight).sumW;
  std::vector<MeasuredBin> prediction;
  for (const MeasuredBin& bin : measurement.bins) {
    const auto [sumW, sumW2] = sums.counts.sums(weight, layout_->slotsOf(measurement, bin.low, bin.high));
    const double divisor = norm * (bin.high - bin.low);
    prediction.push_back(
        {bin.low, bin.high, norm != 0 ? sumW / divisor : 0, norm != 0 ? sqrt(sumW2) / abs(divisor) : 0});
  }
  return prediction;
}

WeightedCounts::Sums LepAnalysis::sumOfWeights(const LepSums& sums, LepEvents events, int weight) const {
  return sums.counts.sums(weight, layout_->slotsOf(detail::LepVariable::multiplicity, events));
}

double LepAnalysis::meanChargedMultiplicity(const LepSums& sums, int weight) const {
  const double norm = sumOfWeights(sums, LepEvents::all, weight).sumW;
  const double tracks =
      sums.counts.sums(weight, layout_->slotsOf(detail::LepVariable::xp, LepEvents::all)).sumW;
  return norm != 0 ? tracks / norm : 0;
}

}  // namespace bt
