#pragma once

#include "Bridge/Framework/Setup.h"
#include "Core/Species/ParticleTable.h"

namespace bt {

/// The job's `setup.particles`: the shipped particle table or the user's, with the job's changes.
class ParticleSetup {
public:
  static constexpr const char* setupName = "particles";

  struct Config {
    InputFile file;
    InputFile overlay;
    Json changes;

    void describe(Schema& schema);
  };

  explicit ParticleSetup(const Config& config);
  ParticleSetup(const Config& config, Setup& /*setup*/) : ParticleSetup{config} {}

  const ParticleTable& table() const { return table_; }

private:
  ParticleTable table_;
};

}  // namespace bt
