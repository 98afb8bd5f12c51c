#include "Core/Lep/LepScore.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace bt {

LepScore scoreOf(const LepAnalysis& analysis, const LepSums& sums, double theoryError) {
  struct Total {
    double chi2 = 0;
    std::size_t bins = 0;
  };
  LepScore score;
  std::map<std::string, Total> totals;
  for (const LepMeasurement& measurement : analysis.measurements()) {
    Total& total = totals[measurement.observable];
    if (total.bins == 0) {
      score.observables.push_back({measurement.observable});
    }
    total.chi2 += chiSquared(analysis.predict(sums, measurement), measurement.bins, theoryError);
    total.bins += measurement.bins.size();
  }

  std::vector<double> values;
  for (LepScore::Observable& observable : score.observables) {
    const Total& total = totals[observable.name];
    observable.chi2PerBin = total.chi2 / static_cast<double>(total.bins);
    values.push_back(observable.chi2PerBin);
  }
  if (!values.empty()) {
    std::ranges::sort(values);
    score.median = (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
    score.mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  }
  return score;
}

}  // namespace bt
