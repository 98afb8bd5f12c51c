#pragma once

#include <memory>
#include <string>
#include <vector>

#include "Bridge/Framework/Module.h"

namespace bt {

/// An open part of a writer's output. Its calls never overlap, but may come from different threads.
class PartFile {
public:
  /// Without close(), the part is abandoned; this must not throw then.
  virtual ~PartFile() = default;
  /// Batches come in event order.
  virtual void write(Batch& batch) = 0;
  /// Throws Error unless everything has reached the file.
  virtual void close() = 0;
};

/// Writes events to a file. A job commits its output in parts, which finishing, `merge` and `--resume` join.
/// The framework chooses the paths, syncs the files, and gives the joined one its final name.
class Writer : public ModuleBase {
public:
  /// The final file: a name within the output folder, or an absolute path (see OutputFile).
  virtual std::string fileName() const = 0;

  virtual std::unique_ptr<PartFile> openPart(const std::string& path) const = 0;

  /// Makes the file `path` from the parts, which are in event order; there is at least one. They must stay
  /// as they are. `provenance` is JSON with the resolved configuration, version and input checksums.
  /// A file made here must itself serve as a part: `merge` and `--resume` pass it in again.
  virtual void join(const std::vector<std::string>& parts, const std::string& path,
                    const std::string& provenance) const = 0;
};

}  // namespace bt
