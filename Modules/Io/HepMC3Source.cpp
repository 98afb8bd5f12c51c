#include "Bridge/HepMC3/EventReader.h"
#include "Bridge/HepMC3/Parsing.h"
#include "Modules/Io/EventOrigin.h"
#include "Modules/Io/IoModules.h"
#include "Modules/Io/TextSource.h"

namespace bt {
namespace {

class HepMC3Source final : public TextSource<hepmc3::EventReader, hepmc3::EventText> {
public:
  struct Config {
    InputFile file;

    void describe(Schema& schema) {
      schema.field("file", file, "HepMC3 ASCII, plain or gzip: a file, a pipe, or - for the standard input")
          .required();
    }
  };

  HepMC3Source(const Config& config, Ports& ports, Setup& setup)
      : TextSource{config.file, setup},
        particles_{ports.writes<Particles>("particles")},
        info_{ports.writes<EventInfo>("info")},
        origin_{ports.writes<EventOrigin>("origin")} {}

  void parse(Batch& batch, const hepmc3::EventText& text, int first) const override {
    hepmc3::Events events = hepmc3::parseEvents(text, first, batch.size());
    batch.count("masses_from_energy", events.massesFromEnergy);
    batch.put(particles_, std::move(events.particles));
    batch.put(info_, std::move(events.info));
    batch.put(origin_, EventOrigin::of(events.numbers));
  }

private:
  Output<Particles> particles_;
  Output<EventInfo> info_;
  Output<EventOrigin> origin_;
};

}  // namespace

void addHepMC3Source(Registry& registry) {
  registry.addModule<HepMC3Source>("HepMC3Source", "Reads generated events in HepMC3's ASCII format");
}

}  // namespace bt
