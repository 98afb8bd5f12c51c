#include <optional>

#include "Bridge/Framework/BatchSize.h"
#include "Bridge/Framework/Version.h"
#include "Bridge/Hdf5/Lheh5Reader.h"
#include "Bridge/Hdf5/Lheh5Writer.h"
#include "Modules/Io/FilterWarning.h"
#include "Modules/Io/IoModules.h"
#include "Modules/Io/LhePorts.h"
#include "Modules/Io/StoredJob.h"

namespace bt {
namespace {

class Lheh5Source final : public Source {
public:
  struct Config {
    InputFile file;

    void describe(Schema& schema) { schema.field("file", file, "LHEH5 of version 2").required(); }
  };

  Lheh5Source(const Config& config, Ports& ports)
      : path_{config.file.path},
        reader_{path_},
        sample_{reader_.run(), reader_.firstWeight()},
        outputs_{ports} {}

  std::optional<std::uint64_t> events() const override { return reader_.events(); }

  int batchSize(Backend backend) const override {
    return storedBytes.events(static_cast<double>(reader_.bytesPerEvent()), backend);
  }

  void process(Batch& batch) const override {
    auto number = static_cast<std::int64_t>(batch.eventNumbers().front());
    lhe::ProductMaker maker{sample_};
    for (const lhe::Event& event : reader_.read(number, batch.size())) {
      try {
        maker.add(event);
      } catch (const InputError& error) {
        throw InputError(concat(path_, ": event ", number, ": ", error.what()));
      }
      ++number;
    }
    outputs_.put(batch, maker.finish());
  }

private:
  std::string path_;
  hdf5::Lheh5Reader reader_;
  lhe::Sample sample_;
  LheOutputs outputs_;
};

class Lheh5Writer final : public Writer {
public:
  struct Config {
    LheInputs::Config inputs;
    OutputFile file;

    void describe(Schema& schema) {
      schema.field("file", file, "Where to write; events.lheh5 in the output folder if not given");
      inputs.describe(schema);
    }
  };

  Lheh5Writer(const Config& config, Ports& ports)
      : label_{ports.label()},
        name_{config.file.path.empty() ? "events.lheh5" : config.file.path},
        inputs_{config.inputs, ports} {}

  std::string fileName() const override { return name_; }

  std::unique_ptr<PartFile> openPart(const std::string& path) const override {
    return std::make_unique<Part>(inputs_, path);
  }

  void join(const std::vector<std::string>& parts, const std::string& path,
            const std::string& provenance) const override {
    hdf5::joinLheh5(parts, path, version(), storedJob(provenance, label_));
  }

private:
  class Part final : public PartFile {
  public:
    Part(LheInputs inputs, std::string path) : inputs_{inputs}, path_{std::move(path)} {}

    void write(Batch& batch) override {
      warnIfFiltered(batch);
      const lhe::ProductView products = inputs_.get(batch);
      if (!file_) {
        file_.emplace(path_, lhe::runOf(products), version(), "");
      }
      batch.count("bosons_left_out",
                  lhe::forEachEvent(products, [&](const lhe::Event& event) { file_->append(event); }));
    }

    void close() override { file_.value().close(); }

  private:
    LheInputs inputs_;
    std::string path_;
    std::optional<hdf5::Lheh5Writer> file_;  // the first batch says what the run is
  };

  std::string label_, name_;
  LheInputs inputs_;
};

}  // namespace

void addLheh5Modules(Registry& registry) {
  registry.addModule<Lheh5Source>("Lheh5Source", "Reads hard processes from an LHEH5 file");
  registry.addModule<Lheh5Writer>("Lheh5Writer", "Writes hard processes to an LHEH5 file");
}

}  // namespace bt
