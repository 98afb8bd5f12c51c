#pragma once

#include <string>

#include "Bridge/Framework/Json.h"

namespace bt {

/// What decides the events, out of a job's provenance and without the writer `label`. A file that stores only
/// this is the same however the job was run.
inline std::string storedJob(const std::string& provenance, const std::string& label) {
  const Json all = parseJson(provenance, {});
  Json job = Json::object();
  for (const char* key : {"format", "seed", "plugins", "setup", "modules", "provenance"}) {
    job[key] = all.at(key);
  }
  job["modules"].erase(label);
  return job.dump();
}

}  // namespace bt
