#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <vector>

#include "Core/Tracking/StandardFunctions.h"

namespace bt::test {

/// A seed or track in plain terms, for statements of the rules in double precision.
struct Row {
  int event = 0, seed = 0;
  float x = 0, y = 0, z = 0, phi = 0, cotTheta = 0, qOverPt = 1;
  float score = 0;
  int seedHits = 4;
  bool kept = true;
  std::vector<int> hits;

  double eta() const;
  double pt() const;
  /// Of its circle in 3.8112 T.
  double radius() const;
  double centreFrom(double pointX, double pointY) const;
  /// From the beam spot of its event; negative if that is inside the circle.
  double impact() const;
  /// At its closest approach to that beam spot.
  double perigeePhi() const;
};

inline constexpr int events = 3;
inline constexpr int hitsPerLayer = 3000;
inline constexpr int layerOf(int hit) {
  return hit / hitsPerLayer;
}

double phiBetween(double one, double other);

/// Clusters of similar rows that share hits, some of them across phi = pi or beyond eta = 3. Scores tie.
std::vector<Row> clusteredRows(unsigned seed, int clusters, const Detector& detector);

class CmsFunctions : public testing::Test {
protected:
  using Call = std::function<void(Queue&, const IterationConfig&, const TrackColumns&, Span<int>)>;

  CmsFunctions();

  struct Outcome {
    std::vector<int> answers;  ///< each row's `keep` or region
    std::vector<int> heirs;    ///< as their `seed`
    int capped = 0;

    bool operator==(const Outcome&) const = default;
  };

  /// Fails unless all backends agree, with the rows in any order.
  Outcome outcomeOf(const Call& function, const std::vector<Row>& rows) const;
  std::vector<int> apply(const Call& function, const std::vector<Row>& rows) const {
    return outcomeOf(function, rows).answers;
  }
  /// Fails unless the function keeps just the rows that the rule keeps, and that is neither few nor most.
  void expectSelection(const Call& function, const std::vector<Row>& rows,
                       const std::function<bool(const Row&)>& keeps) const;

  Catalogs catalogs;
  Detector detector;
  IterationConfig iteration;
  bool afterFit = false;

private:
  Outcome applyOn(const char* backend, const Call& function, const std::vector<Row>& rows) const;
};

}  // namespace bt::test
