#include "TrackJob.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>

#include "Bridge/Framework/JobFile.h"
#include "Bridge/Hdf5/EventReader.h"
#include "Bridge/MkFit/EventReader.h"
#include "Bridge/TrackML/FileNames.h"
#include "Core/Base/Error.h"
#include "Core/Base/SharedLibrary.h"

namespace bt {
namespace {

namespace fs = std::filesystem;

/// The label of the module whose tracks are written, here and in the shipped chains.
constexpr const char* finalTracks = "tracks";

/// What the rest of the job must know of its source.
struct Events {
  bool haveSeeds = false;
  bool fromTrackMl = false;
  bool haveWeights = false;
};

bool isFile(const fs::path& path) {
  std::error_code missing;
  return fs::is_regular_file(path, missing);
}

std::string firstBytesOf(const std::string& path) {
  std::string start(4, '\0');
  if (isFile(path)) {
    std::ifstream{path, std::ios::binary}.read(start.data(), std::ssize(start));
  }
  return start;
}

bool isHdf5(const std::string& path) {
  return firstBytesOf(path) == "\x89HDF";
}

void setText(Json& job, const std::string& key, const std::string& text, const std::string& option) {
  applySetting(job, concat(key, "=", Json{text}.dump()), option);
}

/// Returns the name in lower case, or nothing for a detector file.
std::string setDetector(Json& job, std::string detector) {
  const std::string key = keyOfDetector(detector);
  setText(job, "setup.detector." + key, detector, "--detector");
  std::ranges::transform(detector, detector.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  return key == "name" ? detector : "";
}

/// Returns whether the source gives seeds. Several products of them are those of a chain's iterations, and
/// are left out with the masks between them.
bool chooseProducts(Json& source, const std::vector<hdf5::ProductLabel>& stored) {
  const auto seeds = std::ranges::count(stored, Seeds::typeName, &hdf5::ProductLabel::typeName);
  if (seeds > 1) {
    Json::List names;
    for (const hdf5::ProductLabel& product : stored) {
      if (product.typeName != Seeds::typeName && product.typeName != HitMask::typeName) {
        names.emplace_back(product.name);
      }
    }
    source["products"] = Json::list(names);
  }
  return seeds == 1;
}

Events addSource(Json& job, const std::string& path, const std::string& detector) {
  if (const std::vector<std::string> files = trackml::hitsFilesOf(path); !files.empty()) {
    job["modules"]["source"] =
        Json::object({{"type", "TrackMlSource"}, {"files", Json::list({files.begin(), files.end()})}});
    if (detector == "trackml") {
      // If it is missing, the error names where it should be, and a setting can still replace it.
      job["setup"]["detector"]["sensors"] = trackml::sensorFileOf(files.front());
    }
    const auto lacksTruth = [](const std::string& file) {
      return trackml::companionOf(file, "truth").empty();
    };
    return {.fromTrackMl = true, .haveWeights = std::ranges::none_of(files, lacksTruth)};
  }
  if (detector == "trackml" && !isFile(path)) {
    throw InputError(
        concat("there is no ", path, "-hits.csv, plain or .gz, nor any hits file that starts so"));
  }
  const bool hdf5 = isHdf5(path);
  job["modules"]["source"] = Json::object({{"type", hdf5 ? "Hdf5Source" : "MkFitSource"}, {"file", path}});
  if (hdf5) {
    return {.haveSeeds = chooseProducts(job["modules"]["source"], hdf5::EventReader{path}.products())};
  }
  return {.haveSeeds = mkfit::EventReader{path}.header().has(mkfit::Section::seeds)};
}

std::string labelOf(const std::string& step, int iteration) {
  return iteration == 1 ? step : concat(step, "_", iteration);
}

/// `iteration` counts from 1.
void addIteration(Json& modules, int iteration, bool findSeeds) {
  const auto reading = [&](const char* type, Json input) {
    Json module = Json::object({{"type", type}});
    if (iteration > 1) {
      module["masked"] = true;
      input["mask"] = labelOf("mask", iteration);
    }
    if (!input.isNull()) {
      module["input"] = input;
    }
    return module;
  };
  if (iteration > 1) {
    Json& mask = modules[labelOf("mask", iteration)];
    mask = Json::object({{"type", "HitMasker"}, {"masked", iteration > 2}});
    mask["input"]["tracks"] = labelOf("tracking", iteration - 1);
    if (iteration > 2) {
      mask["input"]["mask"] = labelOf("mask", iteration - 1);
    }
  }
  Json seeds;
  if (findSeeds) {
    seeds["seeds"] = labelOf("seeds", iteration);
    Json& seeder = modules[labelOf("seeds", iteration)] = reading("SeedFinder", {});
    if (iteration > 1) {  // the same search would only find the seeds that have already failed
      seeder["sizes"] = Json::list({3});
    }
  }
  modules[labelOf("tracking", iteration)] = reading("TrackFinder", seeds);
}

/// One iteration for each file, or one with the detector's defaults; then the final fit.
void addIterations(Json& job, const std::vector<std::string>& files, bool findSeeds) {
  Json::List finders;
  for (int iteration = 1; iteration <= std::max<std::int64_t>(std::ssize(files), 1); ++iteration) {
    addIteration(job["modules"], iteration, findSeeds);
    const std::string label = labelOf("tracking", iteration);
    finders.emplace_back(label);
    if (!files.empty()) {
      setText(job, concat("modules.", label, ".iteration"), files[iteration - 1], "--iteration");
    }
  }
  if (finders.size() > 1) {
    job["modules"]["merged"] = Json::object({{"type", "TrackMerger"}, {"tracks", Json::list(finders)}});
  }
  job["modules"][finalTracks] =
      Json::object({{"type", "FinalFit"}, {"input", finders.size() > 1 ? "merged" : "tracking"}});
}

void addOutputs(Json& job, const CommandLine& line, const Events& events) {
  const auto add = [&](const char* label, const char* type) -> Json& {
    return job["modules"][label] = Json::object({{"type", type}, {"input", finalTracks}});
  };
  if (line.has("tracks-csv")) {
    add("csv", "TrackCsvWriter")["file"] = line.value("tracks-csv");
  }
  if (line.has("out")) {
    add("parameters", "TrackParameterWriter");
    if (events.fromTrackMl) {
      add("submission", "TrackMlWriter");
    } else if (!line.has("tracks-csv")) {
      add("hdf5", "Hdf5Writer");
    }
  } else {
    add("parameters", "TrackParameterWriter")["file"] = "track_parameters.csv";
  }
  if (events.haveWeights) {
    add("score", "TrackMlScore");
  }
}

}  // namespace

std::string keyOfDetector(const std::string& nameOrFile) {
  if (nameOrFile.find_first_of("./") == std::string::npos && !isFile(nameOrFile)) {
    return "name";
  }
  return firstBytesOf(nameOrFile) == std::string{"\x0F\xB0\0\0", 4} ? "mkfit_file" : "file";
}

Json trackJob(const CommandLine& line) {
  if (!line.has("detector")) {
    throw InputError("track needs --detector NAME|FILE; 'bunchtrain modules' lists the names");
  }
  Json job;
  const std::string detector = setDetector(job, line.value("detector"));
  const Events events = addSource(job, line.operands.front(), detector);
  const fs::path chain =
      fs::path{libraryFolder()} / "../share/bunchtrain/configs/track" / (detector + ".json");
  if (!events.haveSeeds && !line.has("iteration") && isFile(chain)) {
    applyFile(job, chain.lexically_normal());
  } else {
    addIterations(job, line.all("iteration"), !events.haveSeeds);
  }
  addOutputs(job, line, events);
  return job;
}

}  // namespace bt
