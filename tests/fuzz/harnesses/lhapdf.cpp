// A set's .info file and its member, and the densities and coupling that they give.

#include "Bridge/Lhapdf/PdfSet.h"
#include "Core/Pdf/Pdf.h"
#include "tests/fuzz/Harness.h"

namespace bt::fuzz::lhapdf_input {

BT_HARNESS(lhapdf) {
  const InputFolder folder{input, "Set.info"};
  const PdfGrid grid = PdfSet{folder / "Set.info"}.read(0);
  const Pdf pdf{grid};
  for (const double q2 : {0.0, grid.q2.front(), grid.q2[1], 8315.0, grid.q2.back(), 1e300}) {
    pdf.alphaS(q2);
    for (const double x : {1e-300, grid.x.front(), 0.3, grid.x.back(), 1.0}) {
      pdf.density(21, x, q2);
    }
  }
  const PdfAtScale atScale{pdf, 8315};
}

}  // namespace bt::fuzz::lhapdf_input
