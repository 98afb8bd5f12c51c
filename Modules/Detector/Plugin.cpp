#include "Bridge/Framework/Plugin.h"

#include "Bridge/Framework/Writer.h"
#include "Bridge/MkFitGeometry/GeometryFile.h"
#include "Bridge/TextStream/Descriptor.h"
#include "Bridge/TrackingJson/DetectorJson.h"
#include "Bridge/TrackingJson/DetectorSetup.h"

namespace bt {
namespace {

void writeFile(const std::string& path, const std::string& bytes) {
  stream::Descriptor file{path, stream::Descriptor::Mode::write};
  file.write(bytes);
  file.close();
}

class DetectorWriter final : public Writer {
public:
  struct Config {
    OutputFile file;
    bool mkFit = false;

    void describe(Schema& schema) {
      schema.field("file", file,
                   "Where to write; detector.json or geometry.bin in the output folder if not given");
      schema.choice("format", mkFit, {{"json", false}, {"mkfit", true}},
                    "A detector file, or mkFit's geometry file");
    }
  };

  DetectorWriter(const Config& config, Ports& /*ports*/, Setup& setup) : name_{config.file.path} {
    const Detector& detector = setup.get<DetectorSetup>().detector();
    bytes_ = config.mkFit ? mkfit::encodeGeometry(detector) : detectorToJson(detector).dumpIndented() + "\n";
    if (name_.empty()) {
      name_ = config.mkFit ? "geometry.bin" : "detector.json";
    }
  }

  std::string fileName() const override { return name_; }

  std::unique_ptr<PartFile> openPart(const std::string& path) const override {
    writeFile(path, "");
    return std::make_unique<EmptyPart>();
  }

  void join(const std::vector<std::string>& /*parts*/, const std::string& path,
            const std::string& /*provenance*/) const override {
    writeFile(path, bytes_);
  }

private:
  /// The file does not depend on the events.
  struct EmptyPart final : PartFile {
    void write(Batch& /*batch*/) override {}
    void close() override {}
  };

  std::string name_, bytes_;
};

}  // namespace
}  // namespace bt

BUNCHTRAIN_PLUGIN(registry) {
  registry.addSetup<bt::DetectorSetup>();
  registry.addModule<bt::DetectorWriter>("DetectorWriter",
                                         "Saves the job's detector, with the job's changes");
}
