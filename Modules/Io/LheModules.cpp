#include <algorithm>

#include "Bridge/Framework/Version.h"
#include "Bridge/Lhe/EventReader.h"
#include "Bridge/Lhe/EventWriter.h"
#include "Bridge/Lhe/Formatting.h"
#include "Bridge/Lhe/Parsing.h"
#include "Modules/Io/FilterWarning.h"
#include "Modules/Io/IoModules.h"
#include "Modules/Io/LhePorts.h"
#include "Modules/Io/StoredJob.h"
#include "Modules/Io/TextSource.h"

namespace bt {
namespace {

class LheSource final : public TextSource<lhe::EventReader, lhe::EventText> {
public:
  struct Config {
    InputFile file;

    void describe(Schema& schema) {
      schema.field("file", file, "LHE, plain or gzip: a file, a pipe, or - for the standard input")
          .required();
    }
  };

  LheSource(const Config& config, Ports& ports, Setup& setup)
      : TextSource{config.file, setup}, outputs_{ports} {}

  void parse(Batch& batch, const lhe::EventText& text, int first) const override {
    outputs_.put(batch, lhe::parseEvents(text, first, batch.size()));
  }

private:
  LheOutputs outputs_;
};

class LheWriter final : public StreamWriter {
public:
  struct Config {
    LheInputs::Config inputs;
    OutputFile file;
    bool gzip = false;

    void describe(Schema& schema) {
      schema.field(
          "file", file,
          "A file, a pipe, or - for the standard output; events.lhe in the output folder if not given");
      schema.field("gzip", gzip, "Compress, as for any file whose name ends in .gz");
      inputs.describe(schema);
    }
  };

  LheWriter(const Config& config, Ports& ports)
      : label_{ports.label()},
        name_{!config.file.path.empty() ? config.file.path
              : config.gzip             ? "events.lhe.gz"
                                        : "events.lhe"},
        options_{.gzip = config.gzip || name_.ends_with(".gz"), .version = version(), .job = ""},
        inputs_{config.inputs, ports} {}

  std::string fileName() const override { return name_; }

  std::string encode(Batch& batch) const override {
    warnIfFiltered(batch);
    const lhe::ProductView products = inputs_.get(batch);
    if (products.hard != nullptr) {
      const auto trials = products.hard->trials.host();
      if (const auto others = std::ssize(trials) - std::ranges::count(trials, 1.0); others > 0) {
        batch.warn(
            "the cross section is the sum of the weights over that of the attribute 'trials', "
            "which most readers of LHE ignore",
            others);
      }
    }
    lhe::FormattedEvents events = lhe::formatEvents(products);
    batch.count("bosons_left_out", events.bosonsLeftOut);
    return lhe::encodeBlock(std::move(events.text), options_);
  }

  std::unique_ptr<PartFile> openPart(const std::string& path) const override {
    return std::make_unique<Part>(inputs_, path, options_, nullptr);
  }

  std::unique_ptr<PartFile> openStream(const std::string& path, const std::string& provenance,
                                       IsCancelled cancelled) const override {
    return std::make_unique<Part>(inputs_, path, optionsWith(provenance), std::move(cancelled));
  }

  void join(const std::vector<std::string>& parts, const std::string& path,
            const std::string& provenance) const override {
    lhe::join(parts, path, optionsWith(provenance));
  }

private:
  class Part final : public PartFile {
  public:
    Part(LheInputs inputs, const std::string& path, lhe::FileOptions options, IsCancelled cancelled)
        : inputs_{inputs}, file_{path, std::move(options), std::move(cancelled)} {}

    void write(Batch& batch) override {
      if (!file_.isStarted()) {
        file_.start(lhe::runOf(inputs_.get(batch)));
      }
      file_.append(batch.encoded());
    }

    void close() override { file_.close(); }

  private:
    LheInputs inputs_;
    lhe::EventWriter file_;
  };

  lhe::FileOptions optionsWith(const std::string& provenance) const {
    return {options_.gzip, options_.version, storedJob(provenance, label_)};
  }

  std::string label_, name_;
  lhe::FileOptions options_;
  LheInputs inputs_;
};

}  // namespace

void addLheModules(Registry& registry) {
  registry.addProduct<LheDetails>();
  registry.addModule<LheSource>("LheSource", "Reads hard processes from a Les Houches event file");
  registry.addModule<LheWriter>("LheWriter", "Writes hard processes to a Les Houches event file");
}

}  // namespace bt
