#pragma once

#include <string>

#include "Core/Lep/LepAnalysis.h"

namespace bt {

/// Reads measurements in the format of docs/analysis.md. Throws InputError with the file and line.
LepAnalysisConfig readLepMeasurements(const std::string& path);

/// Those of ALEPH, L3 and the Particle Data Group at the Z pole.
LepAnalysisConfig shippedLepMeasurements();

}  // namespace bt
