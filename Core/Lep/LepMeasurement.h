#pragma once

#include <string>
#include <vector>

#include "Core/Analysis/Measurement.h"

namespace bt {

/// What a histogram shows; docs/analysis.md has the definitions.
enum class LepQuantity {
  // Of all stable particles.
  thrust,
  thrustMajor,
  logThrustMinor,
  heavyJetMass,
  totalBroadening,
  wideBroadening,
  cParameter,
  minusLogY23,
  minusLogY34,
  minusLogY45,
  // Of the charged stable particles.
  multiplicity,
  xp,
  minusLogXp,
  ptIn,
  ptOut,
  rapidity,
  // Of the stable and the decayed.
  pionXp,
  kaonXp,
  protonXp,
  yield,
};

enum class LepEvents {
  all,
  twoCharged,  ///< fills need two charged particles, but all events count in the normalisation
  udsc,
  b,
};

/// One measured histogram.
struct LepMeasurement {
  std::string observable;  ///< measurements with the same name are scored together
  std::string path;        ///< Rivet's, as /ANALYSIS/name
  std::string title;
  LepQuantity quantity = LepQuantity::thrust;
  LepEvents events = LepEvents::all;
  std::vector<int> pdgIds;  ///< what a yield counts; antiparticles count too
  /// Rising, perhaps with gaps. A multiplicity n has [n - 0.5, n + 0.5), and a yield has one bin.
  std::vector<MeasuredBin> bins;
  std::string credit{};  ///< who measured it

  /// Throws InputError with the cause.
  void check() const;
};

/// Even bins for every quantity, with zeros for values: for checks that can read no file.
std::vector<LepMeasurement> blankLepMeasurements();

}  // namespace bt
