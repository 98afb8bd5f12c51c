#pragma once

#include <memory>

#include "Bridge/Framework/Schema.h"
#include "Bridge/Lhapdf/PdfSet.h"

namespace bt {

/// The keys by which a module names the proton's parton densities.
class PdfKeys {
public:
  /// Null until `read`.
  std::shared_ptr<const PdfSet> set;
  std::shared_ptr<const PdfGrid> grid;

  /// Declares both keys, and reads the densities when the keys are read.
  void describe(Schema& schema);

  /// The parts of that, for a module that does not always need densities.
  void describeName(Schema& schema);
  void describeChecksum(Schema& schema);
  void read();
  void clearChecksum() { checksum_.clear(); }

private:
  Json name_{defaultPdfSet};
  std::string checksum_;
};

}  // namespace bt
