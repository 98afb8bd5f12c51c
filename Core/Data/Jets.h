#pragma once

#include "Core/Data/Product.h"

namespace bt {

/// The jets of each event, by falling pT.
struct Jets final : Product {
  static constexpr const char* typeName = "Jets";
  static constexpr int version = 1;

  Column<double> px, py, pz, energy;

protected:
  void describe(Layout& layout) override {
    layout.column("px", px, "GeV");
    layout.column("py", py, "GeV");
    layout.column("pz", pz, "GeV");
    layout.column("energy", energy, "GeV");
  }
};

}  // namespace bt
