#pragma once

#include <optional>
#include <string>
#include <vector>

#include "Bridge/Framework/Schema.h"

namespace bt::detail {

/// What a table file or a job says about one particle.
struct Entry {
  std::optional<int> code;
  std::optional<std::string> antiparticle;
  std::vector<int> aliases;
  std::optional<double> charge;
  std::optional<int> spinStates;
  std::optional<double> mass, width, minMass, maxMass, cTau, lifetime, mixingX, mixingY;
  std::optional<bool> stable;
  bool conjugate = true;
  /// These point into the JSON that was read; null if not given.
  const Json* modes = nullptr;
  const Json* force = nullptr;
};

/// `path` names the object in messages.
Entry readEntry(const Json& object, const std::string& path);

}  // namespace bt::detail
