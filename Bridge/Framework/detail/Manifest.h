#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "Bridge/Framework/detail/BuiltJob.h"

namespace bt::detail {

struct Part {
  std::filesystem::path path;
  std::uintmax_t bytes = 0;
};

/// What a job has committed: enough to go on from there, or to make its final files.
struct Manifest {
  Json provenance;
  Json identity;
  EventRange planned;
  std::uint64_t nextEvent = 0;
  Json totals;
  std::map<std::string, std::vector<Part>> parts;  ///< by the writer's label, in event order

  std::string pipe;  ///< one that the events came or went through, so that they cannot be had again

  /// On disk, the parts' paths count from `folder`, so that it can be moved. Throws InputError.
  static Manifest read(const std::filesystem::path& file, const std::filesystem::path& folder);
  std::string text(const std::filesystem::path& folder) const;

  /// Throws InputError if a part has gone or changed its size.
  void checkParts() const;
};

}  // namespace bt::detail
