#pragma once

// The keys of a file of measurements; see docs/lhc-analysis.md.

#include "Bridge/Framework/FormatVersion.h"
#include "Bridge/Framework/Schema.h"
#include "Core/Base/Error.h"
#include "Core/Lhc/LhcAnalysis.h"

namespace bt {

struct LhcMeasurement {
  std::string observable, path, title, credit;
  LhcQuantity quantity = LhcQuantity::pairPt;
  bool fiducial = true;
  std::vector<std::array<double, 4>> bins;

  void describe(Schema& schema) {
    using enum LhcQuantity;
    schema.field("observable", observable, "Its name in the summary").required();
    schema.field("path", path, "Its path in histograms.yoda").required();
    schema.field("title", title, "Free text");
    schema.field("credit", credit, "Free text");
    schema
        .choice("quantity", quantity,
                {{"z_pt", pairPt},
                 {"z_phi_star", pairPhiStar},
                 {"z_rapidity", pairRapidity},
                 {"z_mass", pairMass},
                 {"jets", jets},
                 {"leading_jet_pt", leadingJetPt},
                 {"second_jet_pt", secondJetPt},
                 {"leading_jet_rapidity", leadingJetRapidity},
                 {"charged_multiplicity", chargedMultiplicity}},
                "What is measured")
        .required();
    schema.choice("events", fiducial, {{"fiducial", true}, {"all", false}}, "Those that count");
    schema.field("bins", bins, "Each [low, high, value, error]").required();
    schema.check([this] { check(); });
  }

  LhcHistogram histogram() const;
  std::vector<MeasuredBin> data() const;

private:
  void check() const;
};

inline constexpr int lhcMeasurementsFormat = 1;

struct LhcMeasurements {
  double sqrtS = 0;
  std::vector<LhcMeasurement> measurements;

  /// Throws InputError with the file and line.
  explicit LhcMeasurements(const std::string& path) {
    const Json file = readJsonFile(path);
    checkFormatVersion(file, "measurements", lhcMeasurementsFormat);
    Schema schema;
    schema.ignore("format");
    schema.field("sqrt_s", sqrtS, "Collision energy").unit("GeV").above(0).required();
    schema.field("measurements", measurements, "The histograms").required();
    schema.read(file);
  }
};

}  // namespace bt
