#include <algorithm>

#include "Bridge/MkFit/EventWriter.h"
#include "Bridge/TrackingJson/DetectorSetup.h"
#include "Modules/Io/IoModules.h"

namespace bt {
namespace {

using mkfit::Section;

class MkFitWriter final : public Writer {
public:
  struct Config {
    OutputFile file;
    std::optional<int> version;
    std::optional<int> layers;
    std::string geometry;
    std::vector<std::string> omit;

    void describe(Schema& schema) {
      schema.field("file", file, "Where to write; events.bin in the output folder if not given");
      schema
          .field("version", version,
                 "Version of the format; if not given, the oldest with all sections needed")
          .range(mkfit::oldestVersion, mkfit::newestVersion);
      schema.field("layers", layers, "Number of layers; the detector's if not given")
          .range(1, mkfit::maxLayers);
      schema.field("geometry", geometry, "Name of the geometry, which version 9 stores");
      schema.field("omit", omit, "Optional sections to leave out")
          .choices({"seeds", "tracks", "true_states", "hit_masks", "beam_spot"});
    }

    bool wants(const std::string& section) const { return std::ranges::count(omit, section) == 0; }
  };

  MkFitWriter(const Config& config, Ports& ports, Setup& setup)
      : config_{config},
        hits_{ports.reads<Hits>("hits")},
        particles_{ports.readsIfPresent<Particles>("particles")},
        hitTruth_{ports.readsIfPresent<HitTruth>("hit_truth")},
        seeds_{readsIfWanted<Seeds>("seeds", ports)},
        tracks_{readsIfWanted<Tracks>("tracks", ports)},
        beamSpot_{readsIfWanted<BeamSpot>("beam_spot", ports)} {
    if (!config.layers) {
      const auto& given = setup.get<DetectorSetup>();
      if (!given.isGiven()) {
        throw InputError("needs the number of layers: give the key 'layers', or setup.detector");
      }
      config_.layers = static_cast<int>(given.detector().layers.size());
    }
    check(headerFor({}));
  }

  std::string fileName() const override {
    return config_.file.path.empty() ? "events.bin" : config_.file.path;
  }

  std::unique_ptr<PartFile> openPart(const std::string& path) const override {
    return std::make_unique<Part>(*this, path);
  }

  /// The format has no room for the provenance.
  void join(const std::vector<std::string>& parts, const std::string& path,
            const std::string& /*provenance*/) const override {
    const auto filled = std::ranges::find_if(
        parts, [](const std::string& part) { return mkfit::EventReader{part}.events() > 0; });
    mkfit::EventWriter joined{path,
                              mkfit::EventReader{filled != parts.end() ? *filled : parts.back()}.header()};
    for (const std::string& part : parts) {
      joined.append(mkfit::EventReader{part});
    }
    joined.close();
  }

private:
  /// Opens its file at the first batch, which shows what products the job has.
  class Part final : public PartFile {
  public:
    Part(const MkFitWriter& module, std::string path) : module_{&module}, path_{std::move(path)} {}

    void write(Batch& batch) override {
      const mkfit::EventProducts products = module_->productsOf(batch);
      fileFor(products).append(products);
    }

    void close() override { fileFor({}).close(); }

  private:
    mkfit::EventWriter& fileFor(const mkfit::EventProducts& products) {
      return file_ ? *file_ : file_.emplace(path_, module_->headerFor(products));
    }

    const MkFitWriter* module_;
    std::string path_;
    std::optional<mkfit::EventWriter> file_;
  };

  template <class P>
  std::optional<OptionalInput<P>> readsIfWanted(const std::string& port, Ports& ports) const {
    return config_.wants(port) ? std::optional{ports.readsIfPresent<P>(port)} : std::nullopt;
  }

  mkfit::EventProducts productsOf(const Batch& batch) const {
    const auto get = [&](const auto& input) { return input ? batch.get(*input) : nullptr; };
    return {&batch.get(hits_), batch.get(particles_), batch.get(hitTruth_),
            get(seeds_),       get(tracks_),          get(beamSpot_)};
  }

  mkfit::FileHeader headerFor(const mkfit::EventProducts& products) const {
    mkfit::FileHeader header{.layers = config_.layers.value_or(0), .geometry = config_.geometry};
    const auto addIf = [&](bool present, Section section) {
      if (present) {
        header.add(section);
      }
    };
    addIf(products.seeds != nullptr, Section::seeds);
    addIf(products.tracks != nullptr, Section::tracks);
    addIf(products.beamSpot != nullptr, Section::beamSpot);
    addIf(config_.wants("hit_masks"), Section::hitMasks);
    addIf(products.hitTruth != nullptr && config_.wants("true_states"), Section::trueStates);
    header.version = config_.version.value_or(mkfit::oldestVersionFor(header));
    return header;
  }

  Config config_;
  Input<Hits> hits_;
  OptionalInput<Particles> particles_;
  OptionalInput<HitTruth> hitTruth_;
  std::optional<OptionalInput<Seeds>> seeds_;
  std::optional<OptionalInput<Tracks>> tracks_;
  std::optional<OptionalInput<BeamSpot>> beamSpot_;
};

}  // namespace

void addMkFitWriter(Registry& registry) {
  registry.addModule<MkFitWriter>("MkFitWriter",
                                  "Writes hits, truth, seeds and tracks as an event file of mkFit");
}

}  // namespace bt
