#include "Bridge/LepJson/MeasurementFile.h"

#include <limits>
#include <set>

#include "Bridge/Framework/FormatVersion.h"
#include "Bridge/Framework/JsonNames.h"
#include "Core/Base/Error.h"
#include "Core/Base/SharedLibrary.h"

namespace bt {
namespace {

constexpr int lepMeasurementsFormat = 1;

/// The names are in the order of the enumerators.
template <class Enum>
Enum choiceOf(const Json& name, const std::vector<std::string>& names) {
  return static_cast<Enum>(indexAmong(names, "value", name.asString(), name));
}

MeasuredBin binOf(const Json& row) {
  const Json::List& numbers = row.elements();
  if (numbers.size() != 4) {
    row.fail("a bin is [low, high, value, error]");
  }
  return {numbers[0].asDouble(), numbers[1].asDouble(), numbers[2].asDouble(), numbers[3].asDouble()};
}

LepMeasurement measurementOf(const Json& entry) {
  expectKeys(entry, {"observable", "path", "title", "credit", "quantity", "events", "pdg_ids", "bins"});
  LepMeasurement measurement{entry.at("observable").asString(), entry.at("path").asString()};
  if (const Json* title = entry.find("title")) {
    measurement.title = title->asString();
  }
  if (const Json* credit = entry.find("credit")) {
    measurement.credit = credit->asString();
  }
  measurement.quantity = choiceOf<LepQuantity>(
      entry.at("quantity"),
      {"thrust",          "thrust_major", "log_thrust_minor", "heavy_jet_mass", "total_broadening",
       "wide_broadening", "c_parameter",  "minus_log_y23",    "minus_log_y34",  "minus_log_y45",
       "multiplicity",    "xp",           "minus_log_xp",     "pt_in",          "pt_out",
       "rapidity",        "pion_xp",      "kaon_xp",          "proton_xp",      "yield"});
  if (const Json* events = entry.find("events")) {
    measurement.events = choiceOf<LepEvents>(*events, {"all", "two_charged", "udsc", "b"});
  }
  if (const Json* codes = entry.find("pdg_ids")) {
    for (const Json& code : codes->elements()) {
      if (code.asUnsigned() > std::numeric_limits<int>::max()) {
        code.fail("this is no PDG code");
      }
      measurement.pdgIds.push_back(static_cast<int>(code.asInt()));
    }
  }
  for (const Json& row : entry.at("bins").elements()) {
    measurement.bins.push_back(binOf(row));
  }
  try {
    measurement.check();
  } catch (const InputError& error) {
    entry.fail(error.what());
  }
  return measurement;
}

}  // namespace

LepAnalysisConfig readLepMeasurements(const std::string& path) {
  const Json file = readJsonFile(path);
  checkFormatVersion(file, "measurements", lepMeasurementsFormat);
  expectKeys(file, {"format", "sqrt_s", "measurements"});
  LepAnalysisConfig config{.measurements = {}, .sqrtS = file.at("sqrt_s").asDouble()};
  if (config.sqrtS <= 0) {
    file.at("sqrt_s").fail("sqrt_s must be positive");
  }
  std::set<std::string> paths;
  for (const Json& entry : file.at("measurements").elements()) {
    config.measurements.push_back(measurementOf(entry));
    if (!paths.insert(config.measurements.back().path).second) {
      entry.fail(concat("the path '", config.measurements.back().path, "' is there twice"));
    }
  }
  if (paths.empty()) {
    file.at("measurements").fail("there are no measurements");
  }
  return config;
}

LepAnalysisConfig shippedLepMeasurements() {
  return readLepMeasurements(shippedDataFile("lep/measurements.json"));
}

}  // namespace bt
