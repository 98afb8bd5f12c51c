#include <gtest/gtest.h>

#include "WarpTrace.h"

namespace bt::warps {
namespace {

/// Each thread reads `bytes` at its number times `stride`, and odd ones then read the next `bytes` too.
Traffic trafficOf(std::size_t stride, std::size_t bytes, bool oddOnesGoOn = false) {
  WarpTrace trace;
  for (int thread = 0; thread < warpSize; ++thread) {
    trace.startThread();
    for (int turn = 0; turn <= (oddOnesGoOn ? thread % 2 : 0); ++turn) {
      trace.record(nullptr, 4096 + thread * stride + turn * bytes, bytes);
    }
  }
  Traffic traffic;
  trace.finish(traffic);
  return traffic;
}

TEST(WarpTrace, CountsTheSectorsOfARequest) {
  EXPECT_EQ(trafficOf(0, 4).sectors, 1);
  EXPECT_EQ(trafficOf(4, 4).sectors, 4);
  EXPECT_EQ(trafficOf(8, 8).sectors, 8);
  EXPECT_EQ(trafficOf(128, 4).sectors, 32);
  EXPECT_EQ(trafficOf(64, 64).requests, 4);
}

TEST(WarpTrace, ALoopMakesARequestForEachTurn) {
  const Traffic traffic = trafficOf(128, 4, true);
  EXPECT_EQ(traffic.requests, 2);
  EXPECT_EQ(traffic.accesses, 48);
  EXPECT_EQ(traffic.sectors, 48);
  EXPECT_EQ(traffic.distinctSectors, 32);
  EXPECT_EQ(traffic.distinctBytes, 48 * 4);
}

}  // namespace
}  // namespace bt::warps
