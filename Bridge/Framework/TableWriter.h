#pragma once

#include "Bridge/Framework/Writer.h"
#include "Core/Base/Error.h"

namespace bt {

/// A writer of a plain table, which has no room for the provenance. `File` is made from a path, and has
/// `appendFile(path)`, `close()`, and the `usualName` that it gets in the output folder.
template <class File>
class TableWriter : public Writer {
public:
  struct Config {
    OutputFile file;

    void describe(Schema& schema) {
      schema.field("file", file,
                   concat("Where to write; ", File::usualName, " in the output folder if not given"));
    }
  };

  explicit TableWriter(const Config& config)
      : name_{config.file.path.empty() ? File::usualName : config.file.path} {}

  /// Batches come in event order.
  virtual void write(Batch& batch, File& file) const = 0;

  std::string fileName() const final { return name_; }

  std::unique_ptr<PartFile> openPart(const std::string& path) const final {
    return std::make_unique<Part>(*this, path);
  }

  void join(const std::vector<std::string>& parts, const std::string& path,
            const std::string& /*provenance*/) const final {
    File joined{path};
    for (const std::string& part : parts) {
      joined.appendFile(part);
    }
    joined.close();
  }

private:
  class Part final : public PartFile {
  public:
    Part(const TableWriter& module, const std::string& path) : module_{&module}, file_{path} {}

    void write(Batch& batch) override { module_->write(batch, file_); }
    void close() override { file_.close(); }

  private:
    const TableWriter* module_;
    File file_;
  };

  std::string name_;
};

}  // namespace bt
