#pragma once

#include <G4GDMLParser.hh>
#include <G4VUserDetectorConstruction.hh>

#include "standalone/benchmarks/offload/Options.h"

namespace bt::bench {

class Detector final : public G4VUserDetectorConstruction {
public:
  explicit Detector(const Options& options) : options_{options}, gdml_{options.gdml} {}

  G4VPhysicalVolume* Construct() override;
  void ConstructSDandField() override;

  /// Between runs.
  void setField(const std::array<double, 3>& tesla) { tesla_ = {tesla[0], tesla[1], tesla[2]}; }
  void setGdml(const std::string& file) { gdml_ = file; }

private:
  const Options& options_;
  std::string gdml_;
  std::unique_ptr<G4GDMLParser> parser_;
  G4ThreeVector tesla_;
};

}  // namespace bt::bench
