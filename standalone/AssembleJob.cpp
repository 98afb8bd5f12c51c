#include "AssembleJob.h"

#include <algorithm>

#include "Bridge/Framework/JobFile.h"
#include "Core/Base/Error.h"
#include "TrackJob.h"

namespace bt {

Json assembleJob(const CommandLine& line) {
  Json job;
  if (line.command == "track") {
    job = trackJob(line);
  } else if (line.command == "me") {
    // Only the settings are used, but a job needs a module.
    applySetting(job, "modules.points.type=EmptySource");
  } else {
    applyFile(job, line.operands.front());
  }
  for (const std::string& overlay : line.all("overlay")) {
    applyOverlay(job, overlay);
  }
  for (const std::string& setting : line.all("set")) {
    applySetting(job, setting);
  }
  for (const std::string option :
       {"events", "first-event", "seed", "threads", "batch-size", "backend", "shard", "device"}) {
    if (line.has(option)) {
      std::string key = option;
      std::ranges::replace(key, '-', '_');
      applySetting(job, concat(key, "=", line.value(option)), "--" + option);
    }
  }
  for (const std::string& plugin : line.all("plugin")) {
    Json& plugins = job["plugins"];
    plugins = plugins.isNull() ? Json::list() : plugins;
    plugins.elements().emplace_back(plugin);
  }
  return job;
}

}  // namespace bt
