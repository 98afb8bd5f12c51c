#pragma once

#include <set>
#include <string>
#include <vector>

#include "Bridge/Framework/Job.h"

namespace bt {

/// A job at every point of a grid of settings. Each point gives the results that it would give alone.
///
/// Points that agree in their sources, set-up and top-level keys share one pass over the events, in which a
/// module runs once for all points that give it the same keys and inputs. Writers are left out.
class Scan {
public:
  static constexpr int mostPoints = 1000;

  /// Each axis is "a.b=V1,V2,...", with values as applySetting takes them; the last one changes fastest.
  /// Checks the keys of every point, and throws InputError.
  Scan(const Json& job, const std::vector<std::string>& axes, Additions additions = {});

  /// The most that any point asks for.
  int mostThreads() const { return mostThreads_; }

  /// Returns the contents of scan.json, and writes it and scan.csv if there is an output folder.
  Json run(const RunOptions& options = {}) const;

private:
  struct Point {
    Json job;
    Json values;  ///< by the keys of the axes
  };

  void runPass(const std::vector<int>& numbers, const RunOptions& options, Json& result) const;

  Additions additions_;
  std::vector<Point> points_;
  std::vector<std::vector<int>> passes_;  // numbers of points
  std::set<std::string> writers_;
  int mostThreads_ = 1;
};

}  // namespace bt
