#pragma once

#include <optional>
#include <string>

#include "Bridge/Framework/Setup.h"
#include "Core/Tracking/IterationConfig.h"

namespace bt {

/// The job's `setup.detector`: a detector from the catalog or from a file, with the job's changes.
class DetectorSetup {
public:
  static constexpr const char* setupName = "detector";

  /// Internal: plugins get the item from Setup::get.
  struct Config {
    Json name;  ///< text; as Json it knows its line
    JsonDocument file;
    InputFile mkFitFile;
    InputFile sensors;
    JsonDocument fieldMap, materialMap;
    Json field;
    Json allLayers;
    Json layers;

    void describe(Schema& schema);
  };

  /// Internal.
  DetectorSetup(const Config& config, const Catalogs& catalogs);
  /// Internal.
  DetectorSetup(const Config& config, Setup& setup) : DetectorSetup{config, setup.catalogs()} {}

  /// Whether the job names a detector. If not, the other functions throw InputError.
  bool isGiven() const { return detector_.has_value(); }
  const Detector& detector() const;
  const IterationConfig& defaultIteration() const;

private:
  std::optional<Detector> detector_;
  IterationConfig iteration_;
};

}  // namespace bt
