#pragma once

#include <optional>
#include <string>
#include <vector>

#include "Bridge/Framework/Setup.h"
#include "Core/Geometry/Geometry.h"

namespace bt {

/// The job's `setup.geometry`: the volumes that particles are transported through.
class GeometrySetup {
public:
  static constexpr const char* setupName = "geometry";

  struct Config {
    InputFile file;
    std::vector<std::string> regions;

    void describe(Schema& schema);
  };

  GeometrySetup(const Config& config, Setup& setup);

  bool isGiven() const { return geometry_.has_value(); }
  /// Throws InputError if the job names none.
  const geo::Geometry& geometry() const;

private:
  std::optional<geo::Geometry> geometry_;
};

}  // namespace bt
