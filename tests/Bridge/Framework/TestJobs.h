#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "Bridge/Framework/Job.h"

namespace bt::test {

/// Removed at the end of the test.
class TemporaryFolder {
public:
  TemporaryFolder();
  ~TemporaryFolder() { std::filesystem::remove_all(path_); }

  std::string operator/(const std::string& name) const { return path_ / name; }
  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& text) const;

private:
  std::filesystem::path path_;
};

std::string contentsOf(const std::string& path);
/// Sorted, and joined by spaces.
std::string namesIn(const std::string& folder);

/// The message of the InputError that `work` throws.
std::string refusalOf(const std::function<void()>& work);

/// Called by every module of type Hook.
using Hook = std::function<void(Batch&)>;

/// Adds the types Numbers (source), Doubler, Multiples (filter), Sum (analyser), Lines (writer) and Hook, and
/// the set-up item `scale`.
Additions testModules(const Hook& hook = {});

/// JSON text, called "job.json", with settings applied.
Json jobOf(const std::string& text, const std::vector<std::string>& settings = {});

/// 100 events: numbers -> doubled -> hook -> thirds (filter) -> sum and lines; with a digest.
Json usualJob(const std::vector<std::string>& settings = {});

/// Allows as many real threads as the job asks for.
Json run(const Json& job, const RunOptions& options = {}, const Hook& hook = {});

/// The summary's digest and every module's events and results: all that must be reproducible.
std::string essenceOf(const Json& summary);

const Json& resultOf(const Json& summary, const std::string& label, const std::string& name);

}  // namespace bt::test
