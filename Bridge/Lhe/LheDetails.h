#pragma once

#include "Core/Data/Product.h"

namespace bt {

/// What a Les Houches file holds that no stage needs, so that a writer can put it back. It has one row for
/// each row of the Particles that were read with it.
struct LheDetails final : Product {
  static constexpr const char* typeName = "LheDetails";
  static constexpr int version = 1;

  Column<int> status;  ///< 0 for a beam that the event does not list
  Column<int> mother1, mother2;
  Column<double> lifetime;
  /// The lines of the header and the init block.
  std::vector<std::string> header;

protected:
  void describe(Layout& layout) override {
    layout.column("status", status);
    layout.column("mother1", mother1);
    layout.column("mother2", mother2);
    layout.column("lifetime", lifetime, "mm");
    layout.names("header", header);
  }
};

}  // namespace bt
