#include "Core/Lep/LepMeasurement.h"

#include <algorithm>
#include <cmath>

#include "Core/Analysis/Histogram.h"
#include "Core/Base/Error.h"

namespace bt {

void LepMeasurement::check() const {
  const auto require = [this](bool holds, const char* cause) {
    if (!holds) {
      throw InputError(concat("the measurement '", path, "' ", cause));
    }
  };
  const std::size_t slash = path.rfind('/');
  require(path.starts_with('/') && slash > 1 && slash + 1 < path.size(), "needs a path like /ANALYSIS/name");
  require(!bins.empty(), "has no bins");
  double previous = bins.front().low;
  for (const MeasuredBin& bin : bins) {
    require(std::isfinite(bin.high - bin.low) && previous <= bin.low && bin.low < bin.high,
            "needs finite bins that rise and do not overlap");
    require(std::isfinite(bin.value) && std::isfinite(bin.error) && bin.error > 0,
            "needs finite values and positive errors");
    if (quantity == LepQuantity::multiplicity) {
      require(bin.high - bin.low == 1 && std::floor(bin.low) + 0.5 == bin.low && std::abs(bin.low) < 1e9,
              "needs bins from n - 0.5 to n + 0.5");
    }
    previous = bin.high;
  }
  if (quantity == LepQuantity::yield) {
    require(bins.size() == 1, "is a yield, which has one bin");
    require(!pdgIds.empty() && std::ranges::min(pdgIds) > 100, "needs the positive PDG codes of hadrons");
  } else {
    require(pdgIds.empty(), "is no yield, and so takes no PDG codes");
  }
}

std::vector<LepMeasurement> blankLepMeasurements() {
  std::vector<LepMeasurement> all;
  const auto add = [&all](LepQuantity quantity, int bins, double low, double high) -> LepMeasurement& {
    const std::string name = concat("h", all.size());
    LepMeasurement& measurement = all.emplace_back(LepMeasurement{name, "/BLANK/" + name, "", quantity});
    const std::vector<double> edges = evenEdges(bins, low, high);
    for (int bin = 0; bin < bins; ++bin) {
      measurement.bins.push_back({edges[bin], edges[bin + 1], 0, 1});
    }
    return measurement;
  };
  using enum LepQuantity;
  for (const LepQuantity quantity : {thrust, thrustMajor, heavyJetMass, totalBroadening, wideBroadening,
                                     cParameter, xp, pionXp, kaonXp, protonXp}) {
    add(quantity, 50, 0, 1);
  }
  for (const LepQuantity quantity :
       {minusLogY23, minusLogY34, minusLogY45, minusLogXp, ptIn, ptOut, rapidity}) {
    add(quantity, 50, 0, 10);
  }
  add(logThrustMinor, 50, -5, 0);
  for (const LepEvents events : {LepEvents::all, LepEvents::twoCharged, LepEvents::udsc, LepEvents::b}) {
    add(multiplicity, 60, -0.5, 59.5).events = events;
  }
  for (const int code : {111, 211, 113, 321, 2212}) {
    add(yield, 1, 0, 1).pdgIds = {code};
  }
  return all;
}

}  // namespace bt
