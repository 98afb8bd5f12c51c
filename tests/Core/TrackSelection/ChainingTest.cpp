#include "Core/TrackSelection/Chaining.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include "Core/Base/Error.h"
#include "tests/Core/TrackSelection/Events.h"

namespace bt::test {
namespace {

Hits hitsWith(const std::vector<int>& offsets) {
  Hits hits;
  hits.offsets = offsets;
  return hits;
}

/// Each track's score is its row, and its chi2 is 0.
Tracks tracksWith(const std::vector<int>& offsets, const Lists& lists, int algorithm = 0) {
  Tracks tracks;
  const Layout layout = tracks.layout();
  for (const Layout::Field& field : layout.tables.front().fields) {
    std::ranges::fill(field.values->resetBytes(offsets.back()), std::byte{0});
  }
  tracks.offsets = offsets;
  setLists(tracks, lists);
  const std::span<float> score = tracks.score.reset(offsets.back());
  std::iota(score.begin(), score.end(), 0.0F);
  tracks.algorithm = std::vector(lists.size(), algorithm);
  return tracks;
}

class Chaining : public testing::TestWithParam<const char*> {
protected:
  Queue queue = queueOn(GetParam());
};

INSTANTIATE_TEST_SUITE_P(Backends, Chaining, testing::Values("cpu", "scalar", "emulated"));

TEST_P(Chaining, MasksAddUpEventByEvent) {
  const Hits hits = hitsWith({0, 4, 4, 8});
  const HitMask first = maskHits(queue, hits, tracksWith({0, 1, 1, 2}, {{0, 2}, {1}}));
  EXPECT_EQ(valuesOf(first.used), (std::vector{1, 0, 1, 0, 0, 1, 0, 0}));
  EXPECT_EQ(valuesOf(first.offsets), valuesOf(hits.offsets));
  const Tracks later = tracksWith({0, 0, 0, 2}, {{0}, {1, 3}});
  EXPECT_EQ(valuesOf(maskHits(queue, hits, later, &first).used), (std::vector{1, 0, 1, 0, 1, 1, 0, 1}));
  EXPECT_EQ(valuesOf(maskHits(queue, hits, later, nullptr, 1).used), (std::vector{0, 0, 0, 0, 0, 1, 0, 1}));
}

TEST_P(Chaining, HitsOfOtherEventsAndMasksOfOtherHitsAreRefused) {
  const Hits hits = hitsWith({0, 4, 8});
  for (const int stray : {4, -1}) {
    const Tracks tracks = tracksWith({0, 1, 1}, {{0, stray}});
    EXPECT_THROW(maskHits(queue, hits, tracks), InputError);
    EXPECT_THROW(mergeTracks(queue, hits, std::array{&tracks}), InputError);
  }
  const HitMask empty;
  EXPECT_THROW(maskHits(queue, hits, tracksWith({0, 0, 0}, {}), &empty), InputError);
}

TEST_P(Chaining, TheBetterOfTwoDuplicatesStays) {
  const Hits hits = hitsWith({0, 40, 80});
  Tracks first =
      tracksWith({0, 3, 4}, {{0, 1, 2, 3}, {10, 11, 12, 13}, {20, 21, 22, 23, 24, 25, 26, 27}, {0, 1, 2}}, 4);
  first.chi2 = {0, 0, 90, 0};
  const Tracks second = tracksWith(
      {0, 4, 5}, {{0, 1, 2, 3, 4}, {13, 14, 15, 16}, {20, 21, 30, 31}, {10, 11, 12, 13}, {4, 5, 6}}, 5);
  const Tracks merged = mergeTracks(queue, hits, std::array<const Tracks*, 2>{&first, &second});
  EXPECT_EQ(
      listsOf(merged),
      (Lists{{10, 11, 12, 13}, {0, 1, 2, 3, 4}, {13, 14, 15, 16}, {20, 21, 30, 31}, {0, 1, 2}, {4, 5, 6}}));
  EXPECT_EQ(valuesOf(merged.algorithm), (std::vector{4, 5, 5, 5, 4, 5}));
  EXPECT_EQ(valuesOf(merged.offsets), (std::vector{0, 4, 6}));
  EXPECT_EQ(mergeTracks(queue, hits, std::array<const Tracks*, 2>{&first, &second}, 1).size(), 9);
}

TEST_P(Chaining, WhichTracksStayDoesNotDependOnTheOrderOfIterations) {
  std::mt19937 random{3};
  std::vector<Tracks> parts;
  for (int algorithm = 0; algorithm < 3; ++algorithm) {
    Lists lists(200);
    for (std::vector<int>& list : lists) {
      list.resize(4 + random() % 5);
      std::iota(list.begin(), list.end(), random() % 990);
    }
    parts.push_back(tracksWith({0, 120, 200}, lists, algorithm));
  }
  std::array<const Tracks*, 3> order{parts.data(), &parts[1], &parts[2]};
  std::set<Lists> outcomes;
  do {
    Lists kept = listsOf(mergeTracks(queue, hitsWith({0, 1000, 2000}), order));
    EXPECT_GT(kept.size(), 150);
    EXPECT_LT(kept.size(), 400);
    std::ranges::sort(kept);
    outcomes.insert(kept);
  } while (std::ranges::next_permutation(order).found);
  EXPECT_EQ(outcomes.size(), 1);
}

/// Comparing all pairs would take minutes.
TEST_P(Chaining, ManyCopiesOfOneTrackBecomeOne) {
  const Tracks copies = tracksWith({0, 100000}, Lists(100000, {0, 1, 2, 3}));
  EXPECT_EQ(valuesOf(mergeTracks(queue, hitsWith({0, 4}), std::array{&copies}).score), std::vector{0.0F});
}

}  // namespace
}  // namespace bt::test
