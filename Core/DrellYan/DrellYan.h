#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "Core/Compute/Random.h"
#include "Core/Data/EventInfo.h"
#include "Core/Data/HardInfo.h"
#include "Core/Data/Particles.h"
#include "Core/Pdf/Pdf.h"
#include "Core/Process/StandardModel.h"

namespace bt {

/// Energies in GeV.
struct DrellYanConfig {
  double sqrtS = 13000;
  bool nlo = true;  ///< MC@NLO events for DipoleShower; else the Born term alone
  int lepton = 11;  ///< 11, 13 or 15; all are massless here
  double minMass = 66, maxMass = 116;
  std::optional<double> scale{};  ///< fixes both scales, which otherwise are the pair's mass
  double renormalisationFactor = 1, factorisationFactor = 1;
  StandardModel model{};
  int pdfId = 0;  ///< for HardInfo
};

/// Throws InputError for a parameter out of its range.
void check(const DrellYanConfig& config);

struct DrellYanEvents {
  Particles particles;
  EventInfo info;
  HardInfo hardInfo;
  std::int64_t realEmissions = 0;  ///< events with an outgoing parton
  std::int64_t negativeWeights = 0;
  std::int64_t overweights = 0;  ///< events above the set-up's maximum; they keep their weight
};

/// In pb.
struct DrellYanCrossSection {
  double total = 0;
  double error = 0;  ///< of the quadrature
  double born = 0;
  double real = 0;  ///< the part of the total in events with an outgoing parton
};

/// p p -> gamma*/Z -> l+ l-; see docs/drell-yan.md.
class DrellYan {
public:
  /// Throws what `check` does, and InputError if the densities leave no cross section.
  DrellYan(const DrellYanConfig& config, std::shared_ptr<const Pdf> pdf);
  ~DrellYan();

  /// The events with those numbers. `key` comes from moduleKey.
  DrellYanEvents generate(Queue& queue, const RandomKey<>& key, std::span<const std::uint64_t> numbers) const;

  DrellYanCrossSection crossSection() const;

private:
  struct Model;
  std::unique_ptr<const Model> model_;
};

}  // namespace bt
