#pragma once

// YODA 2's text format. A file is any number of these blocks, one after another.

#include <span>
#include <string>
#include <string_view>

#include "Core/Analysis/Histogram.h"
#include "Core/Analysis/Measurement.h"

namespace bt {

/// The object's path is /folder/name. Characters that a path cannot hold are written as %XX.
/// Numbers read back exactly.
std::string yodaText(std::string_view folder, const Histogram& histogram);
std::string yodaText(std::string_view folder, const Estimate& estimate);

/// Internal: a normalised histogram, to be laid over Rivet's reference data.
struct RivetPrediction {
  std::string_view path;       ///< /ANALYSIS/name
  std::string_view variation;  ///< the weight's name; empty for the nominal one
  std::string_view title;
  std::span<const MeasuredBin> bins;  ///< gaps between them become masked bins
  bool discrete = false;              ///< each bin stands for the integer at its centre
};

std::string yodaText(const RivetPrediction& prediction);  ///< internal

}  // namespace bt
