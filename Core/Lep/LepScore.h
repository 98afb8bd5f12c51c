#pragma once

#include <string>
#include <vector>

#include "Core/Lep/LepAnalysis.h"

namespace bt {

/// How well the nominal prediction fits the measurements.
struct LepScore {
  struct Observable {
    std::string name;
    double chi2PerBin = 0;
  };

  std::vector<Observable> observables;  ///< in the order of the measurements
  double median = 0, mean = 0;
};

/// `theoryError` is a relative error that is put on the prediction.
LepScore scoreOf(const LepAnalysis& analysis, const LepSums& sums, double theoryError);

}  // namespace bt
