#pragma once

#include <memory>
#include <string>
#include <vector>

#include "Bridge/Lhe/Records.h"

namespace bt::hdf5 {

/// An LHEH5 file that is being written. Its calls throw Error.
class Lheh5Writer {
public:
  /// `version` is this program's. The job is stored unless it is empty.
  Lheh5Writer(const std::string& path, const lhe::Run& run, const std::string& version,
              const std::string& job);
  ~Lheh5Writer();

  /// Throws InputError for an event that does not fit the run.
  void append(const lhe::Event& event);
  /// Without this call, the file is of no use.
  void close();

private:
  struct File;
  std::unique_ptr<File> file_;
};

/// Joins LHEH5 files, under the first run that has events.
void joinLheh5(const std::vector<std::string>& parts, const std::string& path, const std::string& version,
               const std::string& job);

}  // namespace bt::hdf5
