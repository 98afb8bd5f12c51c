#include "AssembleJob.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "Bridge/Framework/JobFile.h"
#include "Core/Base/Error.h"

namespace bt {
namespace {

namespace fs = std::filesystem;

bool isHdf5(const std::string& path) {
  std::string start(4, '\0');
  std::error_code missing;
  if (fs::is_regular_file(path, missing)) {
    std::ifstream{path, std::ios::binary}.read(start.data(), std::ssize(start));
  }
  return start == "\x89HDF";
}

void setText(Json& job, const std::string& key, const std::string& text, const std::string& option) {
  applySetting(job, concat(key, "=", Json{text}.dump()), option);
}

Json trackingJob(const CommandLine& line) {
  if (!line.has("detector")) {
    throw InputError("track needs --detector NAME|FILE; 'bunchtrain modules' lists the names");
  }
  if (line.all("iteration").size() > 1) {
    throw InputError("track runs one iteration; for several, write a job with one TrackFinder for each");
  }
  const std::string& events = line.operands.front();
  Json job;
  job["modules"]["source"] =
      Json::object({{"type", isHdf5(events) ? "Hdf5Source" : "MkFitSource"}, {"file", events}});
  job["modules"]["tracking"]["type"] = "TrackFinder";

  const std::string detector = line.value("detector");
  std::error_code missing;
  const bool isFile =
      detector.find_first_of("./") != std::string::npos || fs::is_regular_file(detector, missing);
  setText(job, isFile ? "setup.detector.file" : "setup.detector.name", detector, "--detector");
  if (line.has("iteration")) {
    setText(job, "modules.tracking.iteration", line.value("iteration"), "--iteration");
  }
  if (line.has("tracks-csv")) {
    job["modules"]["csv"] = Json::object({{"type", "TrackCsvWriter"},
                                          {"input", "tracking"},
                                          {"input", "tracking"},
                                          {"file", line.value("tracks-csv")}});
  } else if (line.has("out")) {
    job["modules"]["hdf5"] = Json::object({{"type", "Hdf5Writer"}, {"input", "tracking"}});
  }
  return job;
}

}  // namespace

Json assembleJob(const CommandLine& line) {
  Json job;
  if (line.command == "track") {
    job = trackingJob(line);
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
