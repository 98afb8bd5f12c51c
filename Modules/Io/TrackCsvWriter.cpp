#include "Bridge/Csv/TrackCsv.h"
#include "Modules/Io/EventOrigin.h"
#include "Modules/Io/IoModules.h"

namespace bt {
namespace {

class TrackCsvWriter final : public Writer {
public:
  struct Config {
    OutputFile file;

    void describe(Schema& schema) {
      schema.field("file", file, "Where to write; tracks.csv in the output folder if not given");
    }
  };

  TrackCsvWriter(const Config& config, Ports& ports)
      : name_{config.file.path.empty() ? "tracks.csv" : config.file.path},
        tracks_{ports.reads<Tracks>("tracks")},
        hits_{ports.reads<Hits>("hits")},
        origin_{ports.readsIfPresent<EventOrigin>("origin")} {}

  std::string fileName() const override { return name_; }

  std::unique_ptr<PartFile> openPart(const std::string& path) const override {
    return std::make_unique<Part>(*this, path);
  }

  /// Scorers expect the heading on the first line, so the file has no provenance.
  void join(const std::vector<std::string>& parts, const std::string& path,
            const std::string& /*provenance*/) const override {
    TrackCsvFile joined{path};
    for (const std::string& part : parts) {
      joined.appendFile(part);
    }
    joined.close();
  }

private:
  class Part final : public PartFile {
  public:
    Part(const TrackCsvWriter& module, const std::string& path) : module_{&module}, file_{path} {}

    void write(Batch& batch) override {
      file_.append(originalNumbers(batch.get(module_->origin_), batch.eventNumbers()),
                   batch.get(module_->tracks_), batch.get(module_->hits_));
    }

    void close() override { file_.close(); }

  private:
    const TrackCsvWriter* module_;
    TrackCsvFile file_;
  };

  std::string name_;
  Input<Tracks> tracks_;
  Input<Hits> hits_;
  OptionalInput<EventOrigin> origin_;
};

}  // namespace

void addTrackCsvWriter(Registry& registry) {
  registry.addModule<TrackCsvWriter>("TrackCsvWriter", "Writes the hits of tracks as event,track,layer,hit");
}

}  // namespace bt
