#include "Bridge/Framework/Scan.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <optional>

#include "Bridge/Framework/JobFile.h"
#include "Bridge/Framework/ScanTable.h"
#include "Bridge/Framework/Version.h"
#include "Bridge/Framework/detail/BuiltJob.h"
#include "Bridge/Framework/detail/Files.h"
#include "Bridge/Framework/detail/JsonInternals.h"
#include "Bridge/Framework/detail/Launcher.h"
#include "Bridge/Framework/detail/Provenance.h"

namespace bt {
namespace {

namespace fs = std::filesystem;

constexpr int scanFormat = 1;
constexpr const char* option = "--vary";

struct Axis {
  std::string key;
  std::vector<std::string> values;
};

/// Commas inside brackets, braces or quotes belong to their value.
Axis parseAxis(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0 || equals + 1 == text.size()) {
    throw InputError(concat(option, ": expected a.b=V1,V2,..., not ", JsonInternals::inWords(text)));
  }
  Axis axis{text.substr(0, equals), {""}};
  int depth = 0;
  bool quoted = false;
  bool escaped = false;
  for (const char letter : text.substr(equals + 1)) {
    if (quoted) {
      quoted = escaped || letter != '"';
      escaped = !escaped && letter == '\\';
    } else if (letter == ',' && depth == 0) {
      axis.values.emplace_back();
      continue;
    } else {
      quoted = letter == '"';
      depth += (letter == '[' || letter == '{' ? 1 : 0) - (letter == ']' || letter == '}' ? 1 : 0);
    }
    axis.values.back() += letter;
  }
  if (std::ranges::count(axis.values, "") > 0) {
    throw InputError(concat(option, " ", axis.key, ": a value is missing; write empty text as \"\""));
  }
  return axis;
}

std::vector<Axis> parseAxes(const std::vector<std::string>& texts) {
  if (texts.empty()) {
    throw InputError("a scan needs --vary a.b=V1,V2,...");
  }
  std::vector<Axis> axes;
  std::size_t points = 1;
  for (const std::string& text : texts) {
    Axis axis = parseAxis(text);
    if (std::ranges::count(axes, axis.key, &Axis::key) > 0) {
      throw InputError(concat(option, ": ", axis.key, " is varied twice"));
    }
    points *= axis.values.size();
    if (points > Scan::mostPoints) {
      throw InputError(concat(option, ": the grid has more than the limit of ", Scan::mostPoints, " points"));
    }
    axes.push_back(std::move(axis));
  }
  return axes;
}

/// The value as a job gets it; null, which removes a key, included.
Json valueOf(const std::string& text) {
  Json holder;
  applySetting(holder, "value=" + text, option);
  return holder.find("value") != nullptr ? holder.at("value") : Json{};
}

/// All that the points of one pass agree in.
Json commonPart(const JobConfig& config) {
  Json common = config.resolved();
  for (const JobConfig::ModuleEntry& entry : config.modules()) {
    if (entry.type->moduleKind != ModuleKind::source) {
      common["modules"].erase(entry.label);
    }
  }
  return common;
}

double toMicroseconds(double seconds) {
  return std::round(seconds * 1e6) / 1e6;
}

/// A point's part of the summary of its pass.
void addFigures(const detail::BuiltJob& job, const Json& summary, int number, Json& point) {
  Json modules = Json::object();
  double all = 0;
  double varied = 0;
  for (const int index : job.nodesOfPoint(number)) {
    const detail::Node& node = job.graph().nodes[index];
    Json& module = modules[node.label()] = summary.at("modules").at(node.name());
    module["varied"] = node.point.has_value();
    all += module.at("cpu_s").asDouble();
    varied += node.point ? module.at("cpu_s").asDouble() : 0;
  }
  point["events"] = summary.at("events");
  point["failed_events"] = summary.at("failed_events");
  point["cpu_s"] = toMicroseconds(all);
  point["varied_cpu_s"] = toMicroseconds(varied);
  point["modules"] = std::move(modules);
}

void save(const fs::path& path, const std::string& text) {
  const fs::path draft = path.parent_path() / ("." + path.filename().string());
  detail::writeFile(draft, text);
  detail::moveIntoPlace(draft, path);
}

/// The name is common enough for a user's own job file to have it.
void refuseForeignFile(const fs::path& path) {
  if (fs::exists(path) &&
      detail::readFile(path, std::size_t{1} << 30).find("\"passes\"") == std::string::npos) {
    throw InputError(
        concat(path.string(), ": no scan wrote this file, and it would be replaced; choose another folder"));
  }
}

}  // namespace

Scan::Scan(const Json& job, const std::vector<std::string>& axes, Additions additions)
    : additions_{std::move(additions)}, points_{{job, Json::object()}} {
  for (const Axis& axis : parseAxes(axes)) {
    std::vector<Point> finer;
    for (const Point& coarse : points_) {
      for (const std::string& value : axis.values) {
        Point& point = finer.emplace_back(coarse);
        applySetting(point.job, concat(axis.key, "=", value), option);
        point.values[axis.key] = valueOf(value);
      }
    }
    points_ = std::move(finer);
  }

  std::vector<Json> commonParts;
  std::string pipe;
  for (int number = 0; number < std::ssize(points_); ++number) {
    const JobConfig config{points_[number].job, additions_};
    const Json common = commonPart(config);
    const auto pass = std::ranges::find(commonParts, common) - commonParts.begin();
    if (pass == std::ssize(passes_)) {
      commonParts.push_back(common);
      passes_.emplace_back();
    }
    passes_[pass].push_back(number);
    mostThreads_ = std::max(mostThreads_, config.settings().threadsToUse());
    for (const JobConfig::ModuleEntry& entry : config.modules()) {
      if (entry.type->moduleKind == ModuleKind::writer) {
        writers_.insert(entry.label);
      }
    }
    for (const std::string& file : config.inputFiles()) {
      pipe = detail::isStream(file) ? file : pipe;
    }
  }
  if (passes_.size() > 1 && !pipe.empty()) {
    throw InputError(concat(option, ": these points need ", passes_.size(),
                            " passes over the events, but the pipe ", pipe, " can be read only once"));
  }
}

void Scan::runPass(const std::vector<int>& numbers, const RunOptions& options, Json& result) const {
  std::map<int, JobConfig> configs;
  for (const int number : numbers) {
    configs.try_emplace(number, points_[number].job, additions_);
  }
  Job job{std::make_unique<detail::BuiltJob>(std::move(configs))};
  const detail::BuiltJob& built = *job.job_;
  if (result.find("job") == nullptr) {
    result["job"] = options.out.empty() ? built.config().resolved() : detail::provenanceOf(built);
  }
  Json summary = job.run({{}, false, options.stop, options.onProgress, options.onWarning});
  for (const int number : numbers) {
    Json point = Json::object({{"point", number},
                               {"values", points_[number].values},
                               {"pass", result.at("passes").elements().size()}});
    addFigures(built, summary, number, point);
    result["points"].elements().push_back(std::move(point));
  }
  result["complete"] = summary.at("complete");
  for (const char* key : {"format", "version", "digest", "modules"}) {
    summary.erase(key);
  }
  result["passes"].elements().push_back(std::move(summary));
}

Json Scan::run(const RunOptions& options) const {
  if (options.resume) {
    throw InputError("a scan cannot be resumed");
  }
  const std::string out = detail::folderOfThisRank(JobConfig{points_.front().job, additions_}, options.out);
  const fs::path folder = out.empty() ? fs::path{} : fs::absolute(out);
  std::optional<detail::FolderLock> lock;
  if (!folder.empty()) {
    std::error_code cause;
    if (fs::create_directories(folder, cause); cause) {
      throw InputError(concat(options.out, ": cannot make this output folder: ", cause.message()));
    }
    lock.emplace(folder);
    refuseForeignFile(folder / "scan.json");
  }
  for (const std::string& label : writers_) {
    if (options.onWarning) {
      options.onWarning(concat("a scan leaves out the writer '", label, "'"));
    }
  }

  Json result = Json::object({{"format", scanFormat},
                              {"version", version()},
                              {"complete", true},
                              {"points", Json::list()},
                              {"passes", Json::list()}});
  for (auto pass = passes_.begin(); pass != passes_.end() && result.at("complete").asBool(); ++pass) {
    runPass(*pass, options, result);
  }
  std::ranges::sort(result["points"].elements(), {},
                    [](const Json& point) { return point.at("point").asInt(); });
  if (!folder.empty()) {
    save(folder / "scan.csv", scanCsv(result));
    save(folder / "scan.json", result.dumpIndented() + "\n");
  }
  return result;
}

}  // namespace bt
