#pragma once

#include <array>
#include <vector>

#include "Bridge/Framework/Schema.h"
#include "Bridge/PdfJson/PdfKeys.h"
#include "Core/HardProcess/Adaptation.h"

namespace bt {

/// The keys of the tree-level generator. Reading them also reads the parton densities.
struct HardProcessKeys {
  IntegrandConfig integrand;  ///< without the model, which is the job's
  AdaptationConfig adaptation;
  bool unweighted = true;
  std::vector<std::array<double, 2>> scaleVariations;
  std::vector<int> pdfVariations;
  bool allPdfVariations = false;
  InputFile loadState;
  OutputFile saveState;
  PdfKeys pdf;  ///< not read for lepton beams

  void describe(Schema& schema);

  /// The keys on which the adapted state depends.
  Json settings() const;

private:
  void describeSettings(Schema& schema);
  void readScale();

  Json scale_{"ht_prime/2"};
};

}  // namespace bt
