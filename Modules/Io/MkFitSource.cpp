#include "Bridge/Framework/BatchSize.h"
#include "Bridge/MkFit/EventReader.h"
#include "Bridge/TrackingJson/DetectorSetup.h"
#include "Modules/Io/IoModules.h"

namespace bt {
namespace {

class MkFitSource final : public Source {
public:
  struct Config {
    InputFile file;
    bool tracks = false;

    void describe(Schema& schema) {
      schema.field("file", file, "An event file of mkFit, version 5 to 9").required();
      schema.field("tracks", tracks, "Also provide the tracks that the file holds");
    }
  };

  MkFitSource(const Config& config, Ports& ports, Setup& setup)
      : reader_{config.file.path},
        particles_{ports.writes<Particles>("particles")},
        hits_{ports.writes<Hits>("hits")},
        hitTruth_{ports.writes<HitTruth>("hit_truth")} {
    const mkfit::FileHeader& header = reader_.header();
    if (const auto& given = setup.get<DetectorSetup>();
        given.isGiven() && std::ssize(given.detector().layers) != header.layers) {
      throw InputError(concat(config.file.path, ": has ", header.layers, " layers, but the detector '",
                              given.detector().name, "' has ", given.detector().layers.size()));
    }
    if (header.has(mkfit::Section::seeds)) {
      seeds_ = ports.writes<Seeds>("seeds");
    }
    if (header.has(mkfit::Section::beamSpot)) {
      beamSpot_ = ports.writes<BeamSpot>("beam_spot");
    }
    if (config.tracks) {
      if (!header.has(mkfit::Section::tracks)) {
        throw InputError(concat(config.file.path, ": holds no tracks"));
      }
      tracks_ = ports.writes<Tracks>("tracks");
    }
  }

  std::optional<std::uint64_t> events() const override { return reader_.events(); }

  int batchSize(Backend backend) const override {
    return storedBytes.events(static_cast<double>(reader_.largestEventBytes()), backend);
  }

  void process(Batch& batch) const override {
    mkfit::Events read = reader_.read(static_cast<std::int64_t>(batch.eventNumbers().front()), batch.size());
    batch.put(particles_, std::move(read.particles));
    batch.put(hits_, std::move(read.hits));
    batch.put(hitTruth_, std::move(read.hitTruth));
    if (seeds_) {
      batch.put(*seeds_, std::move(read.seeds));
    }
    if (beamSpot_) {
      batch.put(*beamSpot_, std::move(read.beamSpot));
    }
    if (tracks_) {
      batch.put(*tracks_, std::move(read.tracks));
    }
  }

private:
  mkfit::EventReader reader_;
  Output<Particles> particles_;
  Output<Hits> hits_;
  Output<HitTruth> hitTruth_;
  std::optional<Output<Seeds>> seeds_;
  std::optional<Output<BeamSpot>> beamSpot_;
  std::optional<Output<Tracks>> tracks_;
};

}  // namespace

void addMkFitSource(Registry& registry) {
  registry.addModule<MkFitSource>("MkFitSource", "Reads one of mkFit's binary event files");
}

}  // namespace bt
