// usage: bench_pdf SET POINTS VALUES BACKEND INSTRUCTION_SET
// Evaluates and times a set of parton densities; see PdfPoints.h.

#include <iostream>
#include <optional>

#include "Bridge/Lhapdf/PdfSet.h"
#include "Core/Pdf/Pdf.h"
#include "PdfPoints.h"

namespace bt {
namespace {

void run(char** arguments) {
  std::optional<Pdf> loaded;
  printTime("load", 1, [&] {
    const PdfSet set{arguments[1]};
    loaded.emplace(set.read(set.defaultMember()));
  });
  const Pdf& pdf = *loaded;  // NOLINT(bugprone-unchecked-optional-access): the work above has run
  const PdfAtScale atZMass{pdf, 91.1876 * 91.1876};
  const Device device{{.backend = arguments[4], .instructionSet = arguments[5]}};
  Queue queue{device};
  const auto points = queue.upload(readDoubles(arguments[2]));
  const int count = points.size() / 2;
  const Span<const double> x = points.span().first(count);
  const Span<const double> q2 = points.span().slice(count, count);
  auto buffer = queue.allocate<double>(std::int64_t{partonRows + 1} * count);
  const Span<double> values = buffer.span();
  pdf.densities(queue, x, q2, values);
  pdf.alphaS(queue, q2, values.slice(partonRows * count, count));
  writeDoubles(arguments[3], queue.download(values));

  const auto timeInBatches = [&](const char* name, const auto& evaluate) {
    constexpr int batch = 1000;
    printTime(name, count, [&] {
      for (int first = 0; first < count; first += batch) {
        const int size = std::min(batch, count - first);
        evaluate(x.slice(first, size), q2.slice(first, size));
      }
      queue.finish();
    });
  };
  timeInBatches("densities", [&](auto xs, auto scales) { pdf.densities(queue, xs, scales, values); });
  timeInBatches("fixed_scale", [&](auto xs, auto) { atZMass.densities(queue, xs, values); });
  timeInBatches("alpha_s", [&](auto, auto scales) { pdf.alphaS(queue, scales, values); });
}

}  // namespace
}  // namespace bt

int main(int argc, char** argv) {
  if (argc != 6) {
    std::cerr << "usage: bench_pdf SET POINTS VALUES BACKEND INSTRUCTION_SET\n";
    return 2;
  }
  try {
    bt::run(argv);
  } catch (const std::exception& error) {
    std::cerr << "bench_pdf: " << error.what() << '\n';
    return 1;
  }
}
