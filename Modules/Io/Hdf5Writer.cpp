#include "Bridge/Hdf5/EventWriter.h"
#include "Modules/Io/IoModules.h"

namespace bt {
namespace {

class Hdf5Writer final : public Writer {
public:
  struct Config {
    OutputFile file;
    std::vector<std::string> products;

    void describe(Schema& schema) {
      schema.field("file", file, "Where to write; events.h5 in the output folder if not given");
      schema.field(
          "products", products,
          "Each a \"label.product\", \"label\" or \"product\"; if empty, those of `input`, or else all");
    }
  };

  Hdf5Writer(const Config& config, Ports& ports)
      : name_{config.file.path.empty() ? "events.h5" : config.file.path},
        products_{ports.readsList(config.products)} {}

  std::string fileName() const override { return name_; }

  std::unique_ptr<PartFile> openPart(const std::string& path) const override {
    return std::make_unique<Part>(products_, path);
  }

  void join(const std::vector<std::string>& parts, const std::string& path,
            const std::string& provenance) const override {
    hdf5::join(parts, path, provenance);
  }

private:
  class Part final : public PartFile {
  public:
    Part(InputList products, const std::string& path) : products_{products}, file_{path} {}

    void write(Batch& batch) override {
      std::vector<hdf5::LabelledProduct> all;
      for (const auto& [info, product] : batch.get(products_)) {
        all.push_back({{info.module + "." + info.name, info.typeName, info.version}, &product});
      }
      file_.append(batch.eventNumbers(), all);
    }

    void close() override { file_.close(); }

  private:
    InputList products_;
    hdf5::EventWriter file_;
  };

  std::string name_;
  InputList products_;
};

}  // namespace

void addHdf5Writer(Registry& registry) {
  registry.addModule<Hdf5Writer>("Hdf5Writer", "Writes products of any type to an HDF5 file");
}

}  // namespace bt
