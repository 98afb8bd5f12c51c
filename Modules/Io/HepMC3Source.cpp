#include "Bridge/HepMC3/EventReader.h"
#include "Bridge/HepMC3/Parsing.h"
#include "Modules/Io/EventOrigin.h"
#include "Modules/Io/IoModules.h"

namespace bt {
namespace {

class HepMC3Source final : public StreamSource {
public:
  struct Config {
    InputFile file;

    void describe(Schema& schema) {
      schema.field("file", file, "HepMC3 ASCII, plain or gzip: a file, a pipe, or - for the standard input")
          .required();
    }
  };

  HepMC3Source(const Config& config, Ports& ports, Setup& setup)
      : path_{config.file.path},
        batchBytes_{std::size_t{setup.device().backend() == Backend::cuda ? 256U : 8U} << 20},
        particles_{ports.writes<Particles>("particles")},
        info_{ports.writes<EventInfo>("info")},
        origin_{ports.writes<EventOrigin>("origin")} {}

  std::string fileName() const override { return path_; }

  std::unique_ptr<EventStream> open(IsCancelled cancelled) const override {
    return std::make_unique<Stream>(*this, std::move(cancelled));
  }

  void decode(Batch& batch, const RawEvents& raw, int first) const override {
    hepmc3::Events events = hepmc3::parseEvents(static_cast<const Text&>(raw).text, first, batch.size());
    batch.count("masses_from_energy", events.massesFromEnergy);
    batch.put(particles_, std::move(events.particles));
    batch.put(info_, std::move(events.info));
    batch.put(origin_, EventOrigin::of(events.numbers));
  }

private:
  struct Text final : RawEvents {
    explicit Text(hepmc3::EventText read) : text{std::move(read)} {}
    int size() const override { return static_cast<int>(text.events.size()); }

    hepmc3::EventText text;
  };

  class Stream final : public EventStream {
  public:
    Stream(const HepMC3Source& module, IsCancelled cancelled)
        : reader_{module.path_, std::move(cancelled)}, batchBytes_{module.batchBytes_} {}

    std::unique_ptr<RawEvents> take(int count) override {
      return std::make_unique<Text>(reader_.read(count, batchBytes_));
    }

  private:
    hepmc3::EventReader reader_;
    std::size_t batchBytes_;
  };

  std::string path_;
  std::size_t batchBytes_;  // of text; large events make smaller batches
  Output<Particles> particles_;
  Output<EventInfo> info_;
  Output<EventOrigin> origin_;
};

}  // namespace

void addHepMC3Source(Registry& registry) {
  registry.addModule<HepMC3Source>("HepMC3Source", "Reads generated events in HepMC3's ASCII format");
}

}  // namespace bt
