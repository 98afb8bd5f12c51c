#include "Core/TrackSelection/FinalFitter.h"

#include "Core/Compute/Primitives.h"
#include "Core/TrackSelection/detail/FitKernel.h"
#include "Core/TrackSelection/detail/Lists.h"
#include "Core/Tracking/detail/DetectorTables.h"

namespace bt {
namespace {

using namespace detail::selection;
using detail::DetectorTables;
using detail::DetectorView;

/// Owns what a SiteView shows.
class Sites {
public:
  Sites(Queue& queue, std::int64_t tracks, int entries)
      : records_{queue.allocate<HitRecord>(entries)},
        rejected_{queue.allocate<int>(entries)},
        repeatsLayer_{queue.allocate<int>(entries)},
        crossings_{queue.allocate<LayerPoint>(tracks * mostCrossings)},
        sites_{queue.allocate<int>(tracks * mostSites)},
        counts_{queue.allocate<int>(tracks)} {}

  SiteView view() { return {records_, rejected_, repeatsLayer_, crossings_, sites_, counts_}; }

private:
  Buffer<HitRecord> records_;
  Buffer<int> rejected_, repeatsLayer_;
  Buffer<LayerPoint> crossings_;
  Buffer<int> sites_, counts_;
};

void packListedHits(Queue& queue, const Hits& hits, Span<const int> rows, const DetectorView& detector,
                    Span<HitRecord> records) {
  PackListedHits kernel{rows,
                        hits.layer.on(queue),
                        hits.module.on(queue),
                        hits.x.on(queue),
                        hits.y.on(queue),
                        hits.z.on(queue),
                        {},
                        detector,
                        records};
  for (int i = 0; i < 6; ++i) {
    kernel.covariance[i] = hits.covariance[i].on(queue);
  }
  queue.launch(rows.size(), kernel);
}

/// The wanted tracks, by their number of sites so that lanes end together. They lie in `order`.
Span<const int> lineUp(Queue& queue, Span<const int> counts, Span<const int> wanted, Span<int> order) {
  auto keys = queue.allocate<int>(counts.size());
  auto places = queue.allocate<int>(counts.size());
  auto offsets = queue.allocate<int>(mostSites + 2);
  queue.launch(counts.size(), KeyBySites{counts, wanted, keys});
  groupByKey(queue, keys, offsets, places);
  invertPermutation(queue, places, order);
  const int idle = queue.read(offsets.span(), 1);
  return order.slice(idle, order.size() - idle);
}

}  // namespace

FinalFitter::FinalFitter(const Detector& detector, const FinalFitConfig& config) : config_{config} {
  check(detector);
  tables_ = std::make_shared<DetectorTables>(detector);
}

FittedTracks FinalFitter::fit(Queue& queue, const Hits& hits, const Tracks& tracks,
                              const BeamSpot* beamSpot) const {
  const int count = tracks.size();
  const DetectorView detector = tables_->on(queue);
  const BeamView beam = BeamView::of(queue, beamSpot, hits.events());
  const LinkedLists linked{queue, tracks, hits};
  const ListView lists = linked.view();
  TrackReader reader = readerOf(queue, tracks);

  Sites siteMemory{queue, count, lists.rows.size()};
  const SiteView sites = siteMemory.view();
  auto capped = queue.zeros<int>(1);
  packListedHits(queue, hits, lists.rows, detector, sites.records);
  Tracks resultMemory;
  const FitColumns<float> result = resetFitColumns(queue, resultMemory, count);
  queue.launch(count, ListSites{lists, reader.fit, beam, detector, sites, result, capped});
  reader.fit = result.readOnly();

  auto keep = queue.zeros<int>(count);
  auto again = queue.zeros<int>(count);
  auto order = queue.allocate<int>(count);
  int outliers = 0;
  Span<const int> waiting = lineUp(queue, sites.counts, sites.counts, order);
  // Empty rounds run too, so that the copies from a device do not depend on the events.
  for (int round = 0;; ++round) {
    queue.launch(waiting.size(), FitToPerigee{waiting, lists.event, sites, reader.fit, beam, detector,
                                              static_cast<float>(config_.outlierChi2),
                                              std::max(config_.minHits, 3), result, keep, again});
    if (round >= config_.maxOutliers) {
      break;
    }
    queue.launch(count, RejectOutliers{again, sites.rejected});
    waiting = lineUp(queue, sites.counts, again, order);
    outliers += waiting.size();
  }
  return {keepTracks(queue, reader, tracks.offsets, keep, sites.rejected), outliers,
          queue.read(capped.span(), 0)};
}

}  // namespace bt
