#pragma once

#include "Core/Data/Product.h"

namespace bt {

/// Rows that each have a list of hits, from the inside out.
struct HitLists : Product {
  /// Row i has the hits from hitOffsets[i] up to hitOffsets[i + 1].
  Column<int> hitOffsets{0};
  Column<int> hit;  ///< row of Hits within the event

protected:
  void describeHits(Layout& layout);
};

/// Starts of tracks: a few hits, and the state at the last of them.
struct Seeds final : HitLists {
  static constexpr const char* typeName = "Seeds";
  static constexpr int version = 1;

  Column<float> x, y, z;
  Column<float> qOverPt;     ///< charge / pT
  Column<float> phi, theta;  ///< direction of the momentum
  /// Of those six, in that order: the lower triangle, row by row. Its rank may be 5.
  std::array<Column<float>, 21> covariance;
  Column<float> chi2;
  Column<int> algorithm;  ///< the iteration that the seed is meant for; 0 for any

protected:
  void describe(Layout& layout) override;
};

/// Fitted tracks, each with its state on arrival at its first hit.
struct Tracks final : HitLists {
  static constexpr const char* typeName = "Tracks";
  static constexpr int version = 1;

  Column<float> x, y, z;
  Column<float> phi;       ///< direction of the momentum, -pi to pi
  Column<float> cotTheta;  ///< pz / pT
  Column<float> qOverPt;
  /// Of (u, z, phi, cotTheta, qOverPt): the lower triangle, row by row. These are the track's parameters
  /// where it crosses the plane through (x, y, z) whose normal is (cos phi, sin phi, 0); u runs along
  /// (-sin phi, cos phi, 0).
  std::array<Column<float>, 15> covariance;
  Column<float> chi2;  ///< with 2 * hits - 5 degrees of freedom
  Column<float> score;
  Column<int> holes;     ///< layers crossed without a hit, between the seed and the last hit
  Column<int> seed;      ///< the input row, within the event, that the track came from
  Column<int> seedHits;  ///< how many of its hits came with the seed
  Column<int> algorithm;

protected:
  void describe(Layout& layout) override;
};

/// Hits that are said to belong together, with no state: the input of a fit.
struct HitGroups final : HitLists {
  static constexpr const char* typeName = "HitGroups";
  static constexpr int version = 1;

protected:
  void describe(Layout& layout) override { describeHits(layout); }
};

}  // namespace bt
