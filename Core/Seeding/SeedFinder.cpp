#include "Core/Seeding/SeedFinder.h"

#include "Core/Compute/Primitives.h"
#include "Core/Seeding/detail/ChoiceKernels.h"
#include "Core/Seeding/detail/DoubletKernels.h"
#include "Core/Seeding/detail/ExtensionKernels.h"
#include "Core/Seeding/detail/PointIndex.h"

namespace bt {
namespace {

using namespace detail;

/// What the outermost points of one range gave.
struct Piece {
  Buffer<Stub> stubs;
  int doublets = 0, candidates = 0;
};

/// What the fit of the seeds needs.
struct Choice {
  HitGroups groups;
  Buffer<Landmark> landmarks;
};

/// The seeding of one batch.
class SeedSearch {
public:
  SeedSearch(Queue& queue, const SeedingPlan& plan, const PointIndex& index, Span<int> counters)
      : plan_{plan}, view_{index.view()}, nodes_{plan.nodes.on(queue)}, counters_{counters} {}

  /// In the order of their outermost points, whatever the pieces.
  Buffer<Stub> findCandidates(Queue& queue, SeedingCounts& counts) const {
    // A piece has at most maxWindowHits doublets for each point. On the host it usually fits the cache.
    const int size = queue.device().isHost() ? 256 : (1 << 26) / std::max(plan_.cuts.maxWindowHits, 1024);
    const int points = view_.points.size();
    std::vector<Piece> pieces((points + size - 1) / size);
    queue.forEachPiece(static_cast<int>(pieces.size()), [&](Queue& own, int piece) {
      pieces[piece] = searchPiece(own, piece * size, std::min(size, points - piece * size));
    });

    std::int64_t total = 0;
    for (const Piece& piece : pieces) {
      total += piece.stubs.size();
      counts.doublets += piece.doublets;
      counts.candidates += piece.candidates;
    }
    counts.cappedSeeds = counts.candidates - total;
    auto all = queue.allocate<Stub>(total);
    int first = 0;
    for (const Piece& piece : pieces) {
      queue.launch(piece.stubs.size(),
                   CopyStubs{piece.stubs, {}, all.span().slice(first, piece.stubs.size())});
      first += piece.stubs.size();
    }
    return all;
  }

  /// The hits of the candidates that share few with better ones.
  Choice choose(Queue& queue, const Hits& hits, Span<const Stub> stubs) const {
    constexpr int rounds = 4;
    auto fates = queue.allocate<int>(stubs.size());
    auto owners = queue.allocate<std::uint64_t>(hits.size());
    fill(queue, fates, openSeed);
    for (int round = 1; round <= rounds; ++round) {
      queue.clear(owners.span());
      queue.launch(stubs.size(), ClaimSeedHits{view_.points, stubs, fates, owners});
      queue.launch(stubs.size(), JudgeSeeds{view_.points, stubs, owners, plan_.config.maxSharedHits,
                                            round == rounds, fates});
    }
    auto chosen = queue.allocate<int>(stubs.size());
    const int seeds = compact(queue, fates, chosen);

    auto hitsOfSeed = queue.allocate<int>(seeds);
    auto seedsOfEvent = queue.zeros<int>(hits.events());
    queue.launch(seeds, CountSeedHits{view_.points, stubs, chosen, hitsOfSeed, seedsOfEvent});
    HitGroups groups;
    prefixSum(queue, seedsOfEvent, groups.offsets.reset(queue, hits.events() + 1));
    const Span<int> hitOffsets = groups.hitOffsets.reset(queue, seeds + 1);
    prefixSum(queue, hitsOfSeed, hitOffsets);
    queue.launch(seeds, ListSeedHits{view_.points, stubs, chosen, hitOffsets, hits.offsets.on(queue),
                                     groups.hit.reset(queue, queue.read(hitOffsets, seeds))});
    auto landmarks = queue.allocate<Landmark>(plan_.cuts.slides ? std::int64_t{3} * seeds : 0);
    queue.launch(landmarks.size() / 3, ListLandmarks{view_, stubs, chosen, hitsOfSeed, landmarks});
    return {std::move(groups), std::move(landmarks)};
  }

private:
  Piece searchPiece(Queue& queue, int firstPoint, int points) const {
    Piece piece;
    auto counts = queue.allocate<int>(points);
    const Buffer<Stub> pairs = listPairs(queue, firstPoint, counts);
    const PairCounts crowding{firstPoint, counts};
    if (pairs.size() == 0) {
      return piece;
    }
    auto flags = queue.allocate<int>(pairs.size());
    auto chosen = queue.allocate<int>(pairs.size());
    queue.launch(pairs.size(), TestDoublets{view_, plan_.cuts, pairs, flags});
    piece.doublets = compact(queue, flags, chosen);

    Buffer<Stub> stubs =
        extend(queue, crowding, 2, pairs, chosen.span().first(piece.doublets), piece.doublets);
    if (plan_.mostPoints > 3) {
      stubs = extend(queue, crowding, 3, stubs, {}, stubs.size());
    }
    piece.candidates = stubs.size();

    flags = queue.allocate<int>(stubs.size());
    chosen = queue.allocate<int>(stubs.size());
    queue.launch(stubs.size(), FlagBestOfPoint{stubs, plan_.config.seedsPerHit, flags});
    piece.stubs = queue.allocate<Stub>(compact(queue, flags, chosen));
    queue.launch(piece.stubs.size(), CopyStubs{stubs, chosen, piece.stubs});
    return piece;
  }

  Buffer<Stub> listPairs(Queue& queue, int firstPoint, Span<int> counts) const {
    const int points = counts.size();
    auto windows = queue.allocate<DoubletWindow>(std::int64_t{points} * plan_.mostPartners);
    auto offsets = queue.allocate<int>(points + 1);
    queue.launch(points,
                 FindDoubletWindows{view_, nodes_, plan_.cuts, firstPoint, windows, counts, counters_});
    prefixSum(queue, counts, offsets);
    auto pairs = queue.allocate<Stub>(queue.read(offsets.span(), points));
    queue.launch(points, ListDoublets{view_, nodes_, firstPoint, windows, offsets, pairs});
    return pairs;
  }

  /// Extends `count` stubs of `size` points: the chosen ones, or the first if `chosen` is empty.
  Buffer<Stub> extend(Queue& queue, const PairCounts& crowding, int size, Span<const Stub> stubs,
                      Span<const int> chosen, int count) const {
    auto counts = queue.allocate<int>(count);
    auto offsets = queue.allocate<int>(count + 1);
    auto points = queue.allocate<int>(std::int64_t{count} * mostBranches);
    auto costs = queue.allocate<float>(points.size());
    queue.launch(count, ExtendStubs{view_, nodes_, plan_.cuts, crowding, size, stubs, chosen, counts, points,
                                    costs, counters_});
    prefixSum(queue, counts, offsets);
    auto longer = queue.allocate<Stub>(queue.read(offsets.span(), count));
    queue.launch(count,
                 BranchStubs{view_.points, nodes_, size, stubs, chosen, offsets, points, costs, longer});
    return longer;
  }

  const SeedingPlan& plan_;
  PointsView view_;
  Span<const NodeRecord> nodes_;
  Span<int> counters_;
};

}  // namespace

SeedFinder::SeedFinder(const Detector& detector, const SeedingConfig& config)
    : plan_{std::make_shared<SeedingPlan>(detector, config)}, fitter_{detector} {}

FoundSeeds SeedFinder::find(Queue& queue, const Hits& hits, const HitMask* mask,
                            const BeamSpot* beamSpot) const {
  auto counters = queue.zeros<int>(seedingCounters);
  const PointIndex index = indexPoints(queue, *plan_, hits, mask, beamSpot, counters);
  const SeedSearch search{queue, *plan_, index, counters};
  SeedingCounts counts{.points = index.points.size()};
  const Buffer<Stub> candidates = search.findCandidates(queue, counts);
  const auto [groups, landmarks] = search.choose(queue, hits, candidates);
  Seeds seeds = fitter_.fitSeeds(queue, hits, groups, plan_->config.algorithm, landmarks);

  const int chosen = groups.hitOffsets.size() - 1;
  const std::vector<int> counted = queue.download(counters.span());
  counts.seeds = seeds.x.size();
  counts.duplicates = candidates.size() - chosen;
  counts.failedFits = chosen - counts.seeds;
  counts.cappedWindows = counted[cappedWindowCount];
  counts.cappedBranches = counted[cappedBranchCount];
  counts.invalidHits = counted[invalidHitCount];
  return {std::move(seeds), counts};
}

}  // namespace bt
