// usage: time_lhapdf SET POINTS VALUES
// Evaluates and times a set with LHAPDF; see PdfPoints.h. The benchmarks compile it against LHAPDF.

#include <LHAPDF/LHAPDF.h>

#include "PdfPoints.h"

int main(int argc, char** argv) {
  if (argc != 4) {
    return 2;
  }
  LHAPDF::setVerbosity(0);
  std::unique_ptr<LHAPDF::PDF> pdf;
  bt::printTime("load", 1, [&] { pdf.reset(LHAPDF::mkPDF(argv[1], 0)); });
  const std::vector<double> points = bt::readDoubles(argv[2]);
  const std::size_t count = points.size() / 2;
  const double* x = points.data();
  const double* q2 = x + count;
  std::vector<double> values(12 * count);
  for (std::size_t point = 0; point < count; ++point) {
    for (int parton = -5; parton <= 5; ++parton) {
      values[(parton + 5) * count + point] = pdf->xfxQ2(parton, x[point], q2[point]);
    }
    values[11 * count + point] = pdf->alphasQ2(q2[point]);
  }
  bt::writeDoubles(argv[3], values);

  // Its quickest call, which shares the search among the partons but does not apply ForcePositive.
  std::vector<double> partons(13);
  bt::printTime("densities", count, [&] {
    for (std::size_t point = 0; point < count; ++point) {
      pdf->xfxQ2(x[point], q2[point], partons);
    }
  });
  bt::printTime("alpha_s", count, [&] {
    for (std::size_t point = 0; point < count; ++point) {
      values[point] = pdf->alphasQ2(q2[point]);
    }
  });
}
