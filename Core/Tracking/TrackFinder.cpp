#include "Core/Tracking/TrackFinder.h"

#include <algorithm>
#include <bit>

#include "Core/Compute/Primitives.h"
#include "Core/Tracking/detail/BackwardKernels.h"
#include "Core/Tracking/detail/Conversion.h"
#include "Core/Tracking/detail/FinderSetup.h"
#include "Core/Tracking/detail/FitKernels.h"
#include "Core/Tracking/detail/MergeKernels.h"
#include "Core/Tracking/detail/RetryKernels.h"
#include "Core/Tracking/detail/Search.h"

namespace bt {
namespace {

using namespace detail;

/// The counts that kernels keep, fetched together at the end.
class Counters {
public:
  enum Name {
    invalidHits,
    otherAlgorithm,
    invalidSeeds,
    straySeeds,
    cappedWindows,
    crowdedWindows,
    cappedRivals,
    rerouted,
    failedFits,
    size
  };

  explicit Counters(Queue& queue) : values_{queue.zeros<int>(size)} {}
  Span<int> operator[](Name name) { return values_.span().slice(name, 1); }
  std::vector<int> download(Queue& queue) const { return queue.download(values_.span()); }

private:
  Buffer<int> values_;
};

/// The wanted seeds in the order in which they are searched, which is that of the track table.
struct SeedOrder {
  Span<const int> region;  ///< by seed
  Buffer<int> rowOfSeed;   ///< past the last row for an unwanted seed
  Buffer<int> seedOfRow;
  std::vector<int> regionOffsets;

  int sizeOf(int index) const { return regionOffsets[index + 1] - regionOffsets[index]; }
  template <class T>
  Span<T> rowsOf(int index, Span<T> column) const {
    return column.slice(regionOffsets[index], sizeOf(index));
  }
};

void checkSeedCounts(const Seeds& seeds) {
  const auto offsets = seeds.offsets.host();
  for (int event = 0; event < seeds.events(); ++event) {
    if (const int count = offsets[event + 1] - offsets[event]; count > maxSeedsPerEvent) {
      throw InputError(concat("an event has ", count, " seeds; the limit is ", maxSeedsPerEvent));
    }
  }
}

int countKept(Queue& queue, const TrackTable& table) {
  auto kept = queue.allocate<int>(table.size());
  return compact(queue, table.view().keep, kept);
}

/// One call of TrackFinder::find.
class Pass {
public:
  Pass(Queue& queue, const FinderSetup& setup, const Hits& hits, const Seeds& seeds,
       const FinderExtras& extras)
      : queue_{queue},
        setup_{setup},
        hits_{hits},
        seeds_{seeds},
        extras_{extras},
        detector_{setup.tables.on(queue)},
        counters_{queue} {}

  FoundTracks run(const TrackFinder::Observer& done) {
    const int algorithm = setup_.iteration.algorithm;
    index_ =
        indexHits(queue_, hits_, setup_.tables, algorithm, extras_.mask, counters_[Counters::invalidHits]);
    done(FinderStep::indexHits);

    TrackTable seeds = linkHitLists(queue_, seeds_, hits_, index_, 1, maxHitsPerSeed);
    queue_.launch(seeds.size(), LoadSeeds{columnsOf(queue_, seeds_), seeds_.algorithm.on(queue_), algorithm,
                                          detector_.field, seeds.view(), counters_[Counters::otherAlgorithm],
                                          counters_[Counters::invalidSeeds]});
    if (setup_.iteration.sortSeedHits) {
      queue_.launch(seeds.size(), SortSeedHits{seeds.view(), index_.records});
    }
    clean(seeds);
    const Buffer<int> region = partition(seeds);
    const SeedOrder order = sortSeeds(seeds, region);
    done(FinderStep::prepareSeeds);

    const TrackTable tracks = search(seeds, order, {});
    if (setup_.iteration.search.retrySharedHits > 0) {
      retryContested(seeds, order, tracks);
    }
    scoreWholeTracks(tracks, order, &RegionScorers::pick);
    done(FinderStep::search);

    select(setup_.filterBeforeFit.apply, tracks);
    fitted_ = true;
    if (setup_.iteration.backwardSearch && tracks.size() > 0) {
      fitAndSearchBackwards(tracks, order);
    } else {
      fitInwards(tracks, {});
    }
    scoreWholeTracks(tracks, order, &RegionScorers::postFit);
    done(FinderStep::fit);

    select(setup_.filterAfterFit.apply, tracks);
    const int goodTracks = countKept(queue_, tracks);
    scoreWholeTracks(tracks, order, &RegionScorers::duplicates);
    select(setup_.duplicateCleaner.apply, tracks);
    done(FinderStep::select);

    FoundTracks found{writeTracks(queue_, {tracks, seeds_, order.rowOfSeed, hits_, index_, algorithm})};
    found.counts = counts(tracks.size(), goodTracks, found.tracks.size());
    done(FinderStep::output);
    return found;
  }

private:
  /// What every standard function gets, beside its rows.
  TrackColumns context() {
    TrackColumns columns;
    columns.hitsInBatch = hits_.size();
    columns.records = index_.records;
    columns.layers = setup_.traits.on(queue_);
    columns.detector = &setup_.detector;
    columns.afterFit = fitted_;
    columns.cappedCount = counters_[Counters::cappedRivals];
    if (const BeamSpot* spot = extras_.beamSpot; spot != nullptr && spot->size() == hits_.events()) {
      columns.beamX = spot->x.on(queue_);
      columns.beamY = spot->y.on(queue_);
      columns.beamZ = spot->z.on(queue_);
    } else {
      if (origin_.size() == 0) {
        origin_ = queue_.zeros<float>(hits_.events());
      }
      columns.beamX = columns.beamY = columns.beamZ = origin_;
    }
    return columns;
  }

  void select(const Selection& selection, const TrackTable& table) {
    if (selection && table.size() > 0) {
      selection(queue_, setup_.iteration, table.columns(context()), table.view().keep);
    }
  }

  void clean(TrackTable& seeds) {
    const SeedCleaner& cleaner = setup_.seedCleaner;
    const int count = seeds.size();
    if (cleaner.mergesUpTo == 0 || count == 0) {
      select(cleaner.apply, seeds);
      return;
    }
    auto heir = queue_.allocate<int>(count);
    fill(queue_, heir, -1);
    TrackColumns columns = seeds.columns(context());
    columns.heir = heir;
    cleaner.apply(queue_, setup_.iteration, columns, seeds.view().keep);
    mergeHits(seeds, heir, std::min(cleaner.mergesUpTo, maxHitsPerSeed));
  }

  /// Hits only move from one seed to another, so their number cannot grow.
  void mergeHits(TrackTable& seeds, Span<const int> heir, int mostHits) {
    const int count = seeds.size();
    auto first = queue_.zeros<int>(count);
    auto next = queue_.allocate<int>(count);
    auto sizes = queue_.zeros<int>(count);
    auto offsets = queue_.allocate<int>(count + 1);
    auto merged = queue_.zeros<int>(seeds.view().hits.size());
    queue_.launch(count, ChainDonors{seeds.view(), heir, first, next, sizes});
    prefixSum(queue_, sizes, offsets);
    queue_.launch(count,
                  InheritHits{seeds.view(), index_.records, first, next, mostHits, offsets, merged, sizes});
    queue_.launch(count, MoveToMergedHits{offsets, sizes, seeds.view()});
    seeds.replaceHits(std::move(merged));
  }

  Buffer<int> partition(const TrackTable& seeds) {
    auto region = queue_.zeros<int>(seeds.size());
    if (setup_.partitioner.apply && seeds.size() > 0) {
      setup_.partitioner.apply(queue_, setup_.iteration, seeds.columns(context()), region);
    }
    return region;
  }

  SeedOrder sortSeeds(const TrackTable& seeds, Span<const int> region) {
    const int count = seeds.size();
    SeedOrder order{region, queue_.allocate<int>(count), queue_.allocate<int>(count)};
    // Four to eight seeds to a bin. The bins only set the order of the work, never a result.
    const int events = std::max(1, seeds_.events());
    const int bits = std::bit_width(static_cast<unsigned>(count / events / 8));
    const int etaBins = 1 << (bits / 2);
    const int phiBins = 1 << (bits - bits / 2);
    const int keysPerRegion = events * etaBins * phiBins;
    auto keys = queue_.allocate<int>(count);
    auto offsets = queue_.allocate<int>(std::int64_t{setup_.regions()} * keysPerRegion + 2);
    queue_.launch(count, FindSeedKeys{seeds.view(), order.region, setup_.regions(), events, etaBins, phiBins,
                                      keys, counters_[Counters::straySeeds]});
    groupByKey(queue_, keys, offsets, order.rowOfSeed);
    invertPermutation(queue_, order.rowOfSeed, order.seedOfRow);
    auto regionOffsets = queue_.allocate<int>(setup_.regions() + 1);
    queue_.launch(regionOffsets.size(), PickEvery{offsets, keysPerRegion, regionOffsets});
    order.regionOffsets = queue_.download(regionOffsets.span());
    return order;
  }

  TrackTable search(const TrackTable& seeds, const SeedOrder& order, Span<const int> users) {
    const int count = order.regionOffsets.back();
    TrackTable tracks{queue_, count, seeds_.hit.size() + std::int64_t{count} * setup_.mostStopsAdded,
                      setup_.withStops};
    auto begin = queue_.allocate<int>(count);
    auto end = queue_.allocate<int>(count);
    auto room = queue_.allocate<int>(count);
    queue_.launch(
        count, PlaceSeeds{seeds.view(), order.seedOfRow, order.region, index_.records,
                          setup_.stepAfterLayer.on(queue_), setup_.planOffsets.on(queue_),
                          detector_.layers.size(), setup_.mostStopsAdded, tracks.view(), begin, end, room});
    if (count > 0) {
      prefixSum(queue_, room.span().first(count - 1), tracks.view().hitBegin);
    }
    SearchInputs inputs = inputsFor(setup_.forward, tracks, {setup_.plans.on(queue_), begin, end}, users);
    inputs.starts = seeds.view();
    inputs.source = order.seedOfRow;
    searchRegions(inputs, order);
    return tracks;
  }

  SearchInputs inputsFor(const DirectionSetup& direction, const TrackTable& tracks, const RouteView& plan,
                         Span<const int> users) {
    return {.iteration = &setup_.iteration,
            .filter = fitted_ ? &setup_.filterAfterFit : &setup_.filterBeforeFit,
            .context = context(),
            .limits = direction.limits,
            .features = direction.features,
            .detector = detector_,
            .windows = direction.windows.on(queue_),
            .index = index_.view(users),
            .plan = plan,
            .starts = tracks.view(),
            .tracks = tracks.view(),
            .cappedCount = counters_[Counters::cappedWindows],
            .crowdedCount = counters_[Counters::crowdedWindows]};
  }

  /// The end of the regions that are searched together with this one. A GPU wants few, large launches; on the
  /// host, lanes do better within one plan.
  int groupEnd(int region) const {
    int end = region + 1;
    while (!queue_.device().isHost() && end < setup_.regions() &&
           setup_.scorers[end].name == setup_.scorers[region].name) {
      ++end;
    }
    return end;
  }

  void searchRegions(const SearchInputs& common, const SeedOrder& order) {
    struct Piece {
      int region, first, size;
    };
    std::vector<Piece> pieces;
    std::vector<SearchInputs> inputs(setup_.regions(), common);
    for (int region = 0; region < setup_.regions(); region = groupEnd(region)) {
      SearchInputs& own = inputs[region];
      own.scorer = &setup_.scorers[region].search;
      own.pickScorer = &setup_.scorers[region].pick;
      own.range = {setup_.planBegin(region), setup_.planBegin(groupEnd(region)), 0};
      for (int member = region; member < groupEnd(region); ++member) {
        own.range.longest = std::max(own.range.longest, setup_.planLength(member));
      }
      const int size = seedsPerPiece(queue_.device(), common.limits, own.range);
      const int end = order.regionOffsets[groupEnd(region)];
      for (int first = order.regionOffsets[region]; first < end; first += size) {
        pieces.push_back({region, first, std::min(size, end - first)});
      }
    }
    queue_.forEachPiece(static_cast<int>(pieces.size()), [&](Queue& queue, int index) {
      const Piece& piece = pieces[index];
      searchPiece(queue, inputs[piece.region], piece.first, piece.size);
    });
  }

  void fitInwards(const TrackTable& tracks, Span<const int> newStops) {
    queue_.launch(tracks.size(),
                  FitHits{tracks.view(), index_.records, detector_, FitHits::Direction::inwards,
                          counters_[Counters::failedFits], newStops});
  }

  void fitAndSearchBackwards(const TrackTable& tracks, const SeedOrder& order) {
    const IterationConfig& iteration = setup_.iteration;
    for (int region = 0; region < setup_.regions(); ++region) {
      const RegionPlan& plan = iteration.regions[region];
      if (plan.backwardPickup > 0 && (iteration.dropSeedHits || plan.lastFitted > 0)) {
        queue_.launch(
            order.sizeOf(region),
            TrimTracks{tracks.view(), order.regionOffsets[region], index_.records,
                       setup_.plans.on(queue_).slice(setup_.planBegin(region),
                                                     std::min(plan.lastFitted, plan.backwardPickup)),
                       iteration.dropSeedHits, iteration.fewestHitsKept});
      }
    }
    fitInwards(tracks, {});

    auto begin = queue_.allocate<int>(tracks.size());
    auto end = queue_.allocate<int>(tracks.size());
    for (int region = 0; region < setup_.regions(); ++region) {
      const int first = setup_.planBegin(region);
      const int pickup =
          first + std::clamp(iteration.regions[region].backwardPickup, 0, setup_.planLength(region));
      queue_.launch(order.sizeOf(region),
                    OpenBackwardRoutes{order.rowsOf(region, tracks.view().keep), first, pickup,
                                       order.rowsOf(region, begin.span()), order.rowsOf(region, end.span())});
    }
    auto newStops = queue_.zeros<int>(tracks.size());
    SearchInputs inputs = inputsFor(setup_.backward, tracks, {setup_.plans.on(queue_), begin, end}, {});
    inputs.newStops = newStops;
    searchRegions(inputs, order);
    fitInwards(tracks, newStops);
  }

  void scoreWholeTracks(const TrackTable& tracks, const SeedOrder& order, TrackScorer RegionScorers::*step) {
    const TrackView& view = tracks.view();
    for (int region = 0; region < setup_.regions(); ++region) {
      const TrackScorer& scorer = setup_.scorers[region].*step;
      const int size = order.sizeOf(region);
      if (size > 0 && scorer.apply) {
        const auto rows = [&](auto column) { return order.rowsOf(region, column); };
        auto holes = queue_.allocate<int>(size);
        queue_.launch(size, AddHoles{rows(view.holes), rows(view.tailHoles), holes});
        scorer.apply(queue_, setup_.iteration,
                     {size, rows(view.hitCount), holes, rows(view.tailHoles), rows(view.chi2),
                      rows(view.seedQOverPt), rows(view.overlaps), true},
                     rows(view.score));
      }
    }
  }

  void retryContested(const TrackTable& seeds, const SeedOrder& order, const TrackTable& tracks) {
    const SearchLimits& limits = setup_.iteration.search;
    const Span<int> seedHits = seeds.view().hitCount;
    auto users = queue_.zeros<int>(index_.records.size());
    for (const auto round : {Round::mark, Round::mend}) {
      queue_.launch(tracks.size(), MarkUsers{tracks.view(), seedHits, users, round});
    }
    queue_.launch(tracks.size(), KeepContestedSeeds{tracks.view(), seedHits, users, limits.retrySharedHits,
                                                    seeds.view().keep});
    const TrackTable retries = search(seeds, sortSeeds(seeds, order.region), users);

    const RetryView view{retries.view(), tracks.view(), order.rowOfSeed, seedHits};
    auto offers = queue_.allocate<std::uint64_t>(hits_.size());
    for (const auto round : {Round::mark, Round::mend}) {
      queue_.launch(retries.size(), OfferToYield{view, offers, round});
    }
    queue_.launch(retries.size(),
                  AdoptRetries{view, offers, limits.retryLoss, counters_[Counters::rerouted]});
  }

  FinderCounts counts(int searched, int good, int written) {
    const std::vector<int> counted = counters_.download(queue_);
    if (counted[Counters::straySeeds] > 0) {
      throw InputError(concat("the seed partitioner '", setup_.iteration.seedPartitioner, "' put ",
                              counted[Counters::straySeeds],
                              " seeds in regions that m_steering_params lacks"));
    }
    const int usable = seeds_.size() - counted[Counters::otherAlgorithm] - counted[Counters::invalidSeeds];
    return {.seeds = seeds_.size(),
            .tracks = written,
            .otherAlgorithm = counted[Counters::otherAlgorithm],
            .invalidSeeds = counted[Counters::invalidSeeds],
            .cleanedSeeds = usable - searched,
            .filtered = searched - counted[Counters::failedFits] - good,
            .failedFits = counted[Counters::failedFits],
            .duplicates = good - written,
            .invalidHits = counted[Counters::invalidHits],
            .outsideHits = queue_.read(index_.outsideCount.span(), 0),
            .cappedWindows = counted[Counters::cappedWindows],
            .crowdedWindows = counted[Counters::crowdedWindows],
            .cappedRivals = counted[Counters::cappedRivals],
            .rerouted = counted[Counters::rerouted]};
  }

  Queue& queue_;
  const FinderSetup& setup_;
  const Hits& hits_;
  const Seeds& seeds_;
  FinderExtras extras_;
  DetectorView detector_;
  Buffer<float> origin_;
  bool fitted_ = false;
  Counters counters_;
  HitIndex index_;
};

}  // namespace

TrackFinder::TrackFinder(const Detector& detector, const IterationConfig& iteration,
                         const Catalogs& catalogs) {
  check(detector);
  check(iteration, detector);
  setup_ = std::make_unique<FinderSetup>(detector, iteration, catalogs);
}

TrackFinder::TrackFinder(TrackFinder&&) noexcept = default;
TrackFinder::~TrackFinder() = default;

FoundTracks TrackFinder::find(Queue& queue, const Hits& hits, const Seeds& seeds, const FinderExtras& extras,
                              const Observer& observer) const {
  checkSeedCounts(seeds);
  return Pass{queue, *setup_, hits, seeds, extras}.run(observer ? observer : [](FinderStep) {});
}

}  // namespace bt
