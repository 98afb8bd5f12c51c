#pragma once

#include <algorithm>

#include "Bridge/Framework/Module.h"
#include "Bridge/TransportJson/GeometrySetup.h"
#include "Core/Calorimetry/Beam.h"

namespace bt {

class BeamGun final : public Source {
public:
  struct Config : Beam {
    Json particle = "e-";  ///< as Json it may be a number, and knows its line

    void describe(Schema& schema) {
      schema.field("particle", particle, "e-, e+ or gamma, by name or PDG code");
      schema.field("energy", energy, "Kinetic energy of each particle").unit("GeV").range(1e-6, 1e4);
      schema.field("position", position, "Where the particles start").unit("mm").range(-1e9, 1e9);
      schema.field("direction", direction, "Their line of flight, as a vector of any length");
      schema.field("multiplicity", multiplicity, "Particles in each event").range(0, 1e6);
      schema.check([this] {
        if (direction == std::array<double, 3>{}) {
          throw InputError("the direction must not be (0, 0, 0)");
        }
      });
    }
  };

  BeamGun(const Config& config, Ports& ports, Setup& setup)
      : beam_{static_cast<const Beam&>(config)}, particles_{ports.writes<Particles>("particles")} {
    const Json& particle = config.particle;
    try {
      beam_.pdgId = beamParticleNamed(particle.isString() ? particle.asString() : particle.dump());
    } catch (const InputError& error) {
      particle.fail(error.what());
    }
    if (const auto& volumes = setup.get<GeometrySetup>(); volumes.isGiven()) {
      checkStartsInside(beam_, volumes.geometry());
    }
  }

  /// Large showers fill the lanes by themselves, and smaller batches share them out over more threads.
  int batchSize(Backend backend) const override {
    const double energyOfBatch = backend == Backend::cuda ? 20'000 : 160;
    const double energyOfEvent = std::max(beam_.energy, 0.01) * std::max(beam_.multiplicity, 1);
    return static_cast<int>(std::clamp(energyOfBatch / energyOfEvent, 1.0, 4096.0));
  }

  void process(Batch& batch) const override { batch.put(particles_, particlesOf(beam_, batch.size())); }

private:
  Beam beam_;
  Output<Particles> particles_;
};

}  // namespace bt
