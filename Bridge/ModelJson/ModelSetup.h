#pragma once

#include "Bridge/Framework/Setup.h"
#include "Core/Process/StandardModel.h"

namespace bt {

/// The job's `setup.model`: the inputs of tree-level amplitudes.
struct ModelSetup {
  static constexpr const char* setupName = "model";

  struct Config {
    StandardModel model;
    double alphaS = 0.118;

    void describe(Schema& schema);
  };

  explicit ModelSetup(const Config& config) : model{config.model}, alphaS{config.alphaS} {}
  ModelSetup(const Config& config, Setup& /*setup*/) : ModelSetup{config} {}

  StandardModel model;
  double alphaS;  ///< at the Z mass, for use where no parton densities supply it
};

}  // namespace bt
