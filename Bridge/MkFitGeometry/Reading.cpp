#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "Bridge/MkFitGeometry/GeometryFile.h"
#include "Bridge/MkFitGeometry/detail/Records.h"
#include "Core/Base/Error.h"

namespace bt::mkfit {
namespace {

using namespace geometry;

/// mkFit has it compiled in.
constexpr SolenoidField builtInField{3.8114F, 7.53701e-7F, -3.94991e-8F, 2.43878e-13F};

constexpr std::uintmax_t largestFile = 256 << 20;

class RecordReader {
public:
  explicit RecordReader(const std::string& path) : path_{path}, file_{path, std::ios::binary} {
    std::error_code error;
    size_ = std::filesystem::file_size(path, error);
    if (!file_ || error) {
      throw InputError(path + ": cannot be read as a file");
    }
    if (size_ > largestFile) {
      throw InputError(concat(path, ": larger than the limit of ", largestFile >> 20, " MiB"));
    }
  }

  template <class Record>
  Record one(const std::string& what) {
    return many<Record>(1, what).front();
  }

  template <class Record>
  std::vector<Record> list(const std::string& what) {
    const auto count = one<std::int32_t>(what);
    if (count < 0) {
      fail(concat("the number of ", what, " is ", count));
    }
    return many<Record>(count, what);
  }

  bool atEnd() const { return next_ == size_; }

  /// Blames what was read last.
  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(concat(path_, ", byte ", latest_, ": ", cause));
  }

private:
  template <class Record>
  std::vector<Record> many(std::uintmax_t count, const std::string& what) {
    latest_ = next_;
    const std::uintmax_t bytes = count * sizeof(Record);
    std::vector<Record> records(bytes <= size_ - next_ ? count : 0);
    if (records.size() != count ||
        !file_.read(reinterpret_cast<char*>(records.data()), static_cast<std::streamsize>(bytes))) {
      fail("the file ends within " + what);
    }
    next_ += bytes;
    return records;
  }

  std::string path_;
  std::ifstream file_;
  std::uintmax_t size_ = 0, next_ = 0, latest_ = 0;
};

int readHeader(RecordReader& reader) {
  if (reader.one<std::int32_t>("the header") != magic) {
    reader.fail("not an mkFit geometry file");
  }
  if (const auto found = reader.one<std::int32_t>("the header"); found != version) {
    reader.fail(
        concat("mkFit geometry version ", found, " is unknown; this program reads version ", version));
  }
  const auto header = reader.one<Header>("the header");
  if (header.moduleSize != sizeof(ModuleRecord) || header.shapeSize != sizeof(ShapeRecord)) {
    reader.fail(concat("its modules and shapes have ", header.moduleSize, " and ", header.shapeSize,
                       " bytes, and not ", sizeof(ModuleRecord), " and ", sizeof(ShapeRecord)));
  }
  if (header.layers > maxLayers) {
    reader.fail(concat("it has ", header.layers, " layers, more than the limit of ", maxLayers));
  }
  return header.layers;
}

Layer layerOf(const LayerRecord& record) {
  return {.kind = record.kind == barrel ? LayerKind::barrel : LayerKind::endcap,
          .rMin = millimetres * record.rMin,
          .rMax = millimetres * record.rMax,
          .zMin = millimetres * record.zMin,
          .zMax = millimetres * record.zMax,
          .subdetector = record.subdetector,
          .pixel = record.pixel != 0,
          .stereo = record.stereo != 0,
          .measuresCharge = record.measuresCharge != 0,
          .gapMin = record.hasGap != 0 ? millimetres * record.gapMin : 0,
          .gapMax = record.hasGap != 0 ? millimetres * record.gapMax : 0};
}

void readModules(RecordReader& reader, std::size_t index, Layer& layer) {
  const auto modules = reader.list<ModuleRecord>(concat("layer ", index, "'s modules"));
  const auto shapes = reader.list<ShapeRecord>(concat("layer ", index, "'s shapes"));
  for (const ModuleRecord& record : modules) {
    if (record.shape >= shapes.size()) {
      reader.fail(concat("layer ", index, " has ", shapes.size(), " shapes, but its module ",
                         layer.modules.size(), " names shape ", record.shape));
    }
    const ShapeRecord& shape = shapes[record.shape];
    const auto [x, y, z] = record.centre;
    layer.modules.push_back({.centre = {millimetres * x, millimetres * y, millimetres * z},
                             .normal = record.normal,
                             .uAxis = record.uAxis,
                             .halfWidth = millimetres * shape.halfWidth,
                             .farHalfWidth = millimetres * shape.farHalfWidth,
                             .halfLength = millimetres * shape.halfLength,
                             .halfThickness = millimetres * shape.halfThickness,
                             .id = record.id,
                             .stripRows = layer.pixel ? 0 : 1});
  }
}

/// Search windows allow for these, so they err on the wide side: a strip is as long as its module.
void guessResolutions(Layer& layer) {
  float longest = layer.modules.empty() ? 200 : 0;
  for (const SensorModule& module : layer.modules) {
    longest = std::max(longest, 2 * module.halfLength);
  }
  layer.sigmaRPhi = layer.pixel ? 0.015F : 0.04F;
  (layer.kind == LayerKind::barrel ? layer.sigmaZ : layer.sigmaR) =
      layer.pixel ? 0.025F : longest / std::sqrt(12.0F);
}

RzGrid<MaterialCell> readMaterial(RecordReader& reader) {
  const auto header = reader.one<MaterialHeader>("the material map");
  RzGrid<MaterialCell> map{0, millimetres * header.zMax, millimetres * header.rMax, header.zCells,
                           header.rCells};
  for (const MaterialRecord& record : reader.list<MaterialRecord>("the material cells")) {
    map.cells.push_back({record.radiationLengths, record.xi});
  }
  if (std::ssize(map.cells) != std::int64_t{map.zCells} * map.rCells) {
    reader.fail(concat("the material map has ", map.cells.size(), " values for ", map.zCells, " x ",
                       map.rCells, " cells"));
  }
  return map;
}

}  // namespace

Detector readGeometry(const std::string& path) {
  RecordReader reader{path};
  Detector detector{.name = std::filesystem::path{path}.stem(), .field = builtInField};
  const int layers = readHeader(reader);
  for (const LayerRecord& record : reader.list<LayerRecord>("the layers")) {
    if (record.id != std::ssize(detector.layers) || record.kind < barrel || record.kind > negativeEndcap) {
      reader.fail(
          concat("layer ", detector.layers.size(), " has the id ", record.id, " and the kind ", record.kind));
    }
    detector.layers.push_back(layerOf(record));
  }
  if (std::ssize(detector.layers) != layers) {
    reader.fail(concat("the header announces ", layers, " layers, but there are ", detector.layers.size()));
  }
  for (int kind = barrel; kind <= negativeEndcap; ++kind) {
    reader.list<std::int32_t>("the layers of one kind");  // they repeat what the layers say
  }
  for (std::size_t index = 0; index < detector.layers.size(); ++index) {
    readModules(reader, index, detector.layers[index]);
    guessResolutions(detector.layers[index]);
  }
  detector.materialMap = readMaterial(reader);
  if (!reader.atEnd()) {
    reader.fail("there is more after the material map");
  }
  try {
    check(detector);
  } catch (const InputError& error) {
    throw InputError(concat(path, ": ", error.what()));
  }
  return detector;
}

}  // namespace bt::mkfit
