#pragma once

#include <array>

#include "Bridge/Framework/Setup.h"
#include "Core/Transport/TransportConfig.h"

namespace bt {

/// The job's `setup.field`: the magnetic field in its geometry.
class FieldSetup {
public:
  static constexpr const char* setupName = "field";

  struct Config {
    std::array<double, 3> tesla{};
    bool fromDetector = false;

    void describe(Schema& schema);
  };

  FieldSetup(const Config& config, Setup& setup);

  const MagneticField& field() const { return field_; }

private:
  MagneticField field_;
};

}  // namespace bt
