#include "Bridge/Framework/Version.h"
#include "Bridge/HepMC3/EventWriter.h"
#include "Bridge/HepMC3/Formatting.h"
#include "Modules/Io/EventOrigin.h"
#include "Modules/Io/FilterWarning.h"
#include "Modules/Io/IoModules.h"
#include "Modules/Io/StoredJob.h"

namespace bt {
namespace {

class HepMC3Writer final : public StreamWriter {
public:
  struct Config {
    OutputFile file;
    bool gzip = false;

    void describe(Schema& schema) {
      schema.field(
          "file", file,
          "A file, a pipe, or - for the standard output; events.hepmc3 in the output folder if not given");
      schema.field("gzip", gzip, "Compress, as for any file whose name ends in .gz");
    }
  };

  HepMC3Writer(const Config& config, Ports& ports)
      : label_{ports.label()},
        name_{!config.file.path.empty() ? config.file.path
              : config.gzip             ? "events.hepmc3.gz"
                                        : "events.hepmc3"},
        options_{.gzip = config.gzip || name_.ends_with(".gz"), .version = version(), .job = ""},
        particles_{ports.reads<Particles>("particles")},
        info_{ports.readsIfPresent<EventInfo>("info")},
        hard_{ports.readsIfPresent<HardInfo>("hard_info")},
        hardParticles_{ports.readsIfPresent<Particles>("hard_info.particles")},
        origin_{ports.readsIfPresent<EventOrigin>("origin")} {}

  std::string fileName() const override { return name_; }

  std::string encode(Batch& batch) const override {
    warnIfFiltered(batch);
    const auto numbers = originalNumbers(batch.get(origin_), batch.eventNumbers());
    const hepmc3::HardEvents hard{batch.get(hard_), batch.get(hardParticles_)};
    return hepmc3::encodeBlock(hepmc3::formatEvents(numbers, batch.get(particles_), batch.get(info_), hard),
                               options_);
  }

  std::unique_ptr<PartFile> openPart(const std::string& path) const override {
    return std::make_unique<Part>(info_, path, options_, nullptr);
  }

  std::unique_ptr<PartFile> openStream(const std::string& path, const std::string& provenance,
                                       IsCancelled cancelled) const override {
    return std::make_unique<Part>(info_, path, optionsWith(provenance), std::move(cancelled));
  }

  void join(const std::vector<std::string>& parts, const std::string& path,
            const std::string& provenance) const override {
    hepmc3::EventWriter joined{path, optionsWith(provenance)};
    for (const std::string& part : parts) {
      joined.appendFile(part);
    }
    joined.close();
  }

private:
  class Part final : public PartFile {
  public:
    Part(OptionalInput<EventInfo> info, const std::string& path, hepmc3::FileOptions options,
         IsCancelled cancelled)
        : info_{info}, file_{path, std::move(options), std::move(cancelled)} {}

    void write(Batch& batch) override {
      const EventInfo* info = batch.get(info_);
      file_.append(batch.encoded(), info != nullptr ? info->variationNames : std::vector<std::string>{});
    }

    void close() override { file_.close(); }

  private:
    OptionalInput<EventInfo> info_;
    hepmc3::EventWriter file_;
  };

  hepmc3::FileOptions optionsWith(const std::string& provenance) const {
    return {options_.gzip, options_.version, storedJob(provenance, label_)};
  }

  std::string label_, name_;
  hepmc3::FileOptions options_;
  Input<Particles> particles_;
  OptionalInput<EventInfo> info_;
  OptionalInput<HardInfo> hard_;
  OptionalInput<Particles> hardParticles_;
  OptionalInput<EventOrigin> origin_;
};

}  // namespace

void addHepMC3Writer(Registry& registry) {
  registry.addModule<HepMC3Writer>("HepMC3Writer", "Writes generated events in HepMC3's ASCII format");
}

}  // namespace bt
