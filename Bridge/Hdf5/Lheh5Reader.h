#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "Bridge/Lhe/Records.h"

namespace bt::hdf5 {

/// An LHEH5 file of version 2. Any thread may call it. Its calls throw InputError, with the file's name.
class Lheh5Reader {
public:
  explicit Lheh5Reader(const std::string& path);
  ~Lheh5Reader();

  const lhe::Run& run() const { return run_; }
  std::int64_t events() const;
  /// On average.
  std::int64_t bytesPerEvent() const;
  /// Of the first event, however broken that is otherwise; 0 if there is none.
  double firstWeight() const;

  std::vector<lhe::Event> read(std::int64_t first, std::int64_t count) const;

private:
  struct File;

  std::string path_;
  lhe::Run run_;
  std::unique_ptr<File> file_;
};

}  // namespace bt::hdf5
