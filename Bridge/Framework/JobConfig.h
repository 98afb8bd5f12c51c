#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "Bridge/Framework/JobSettings.h"
#include "Bridge/Framework/Plugin.h"

namespace bt {

/// Adds what a plugin would, from the program's own code.
using Additions = std::function<void(Registry&)>;

/// A job's JSON, checked key by key and with its defaults filled in. Making one loads the plugins, but builds
/// no module and opens no event file. Throws InputError.
class JobConfig {
public:
  /// Internal.
  struct ModuleEntry {
    std::string label;
    const ModuleType* type;
    std::shared_ptr<void> config;
    Json given;  ///< the module's object in the job, for its `type`, its `input` and positions
  };

  explicit JobConfig(const Json& job, const Additions& additions = {});

  const JobSettings& settings() const { return settings_; }  ///< internal
  const Catalogs& catalogs() const { return catalogs_; }
  const std::vector<ModuleEntry>& modules() const { return modules_; }  ///< internal
  /// Internal: the Config of a set-up item. Reading it for the first time adds it to resolved().
  const void* setupConfig(const std::string& name, const SetupType& type);

  /// The job as it was given.
  const Json& given() const { return given_; }
  /// The job with every default, and with absolute paths.
  const Json& resolved() const { return resolved_; }
  /// Internal: one line for each value of resolved(), with the place that set it.
  std::string origins() const;
  const std::vector<std::string>& inputFiles() const { return inputFiles_; }      ///< internal
  std::chrono::steady_clock::time_point startTime() const { return startTime_; }  ///< internal

private:
  void read(const Schema& schema, const Json& object, const std::string& path);
  void readSettings();
  void readModule(const std::string& label, const Json& object);

  std::chrono::steady_clock::time_point startTime_ = std::chrono::steady_clock::now();
  Json given_, resolved_;
  JobSettings settings_;
  Catalogs catalogs_;
  std::vector<ModuleEntry> modules_;
  std::map<std::string, std::shared_ptr<void>> setupConfigs_;
  std::vector<std::string> inputFiles_;
};

}  // namespace bt
