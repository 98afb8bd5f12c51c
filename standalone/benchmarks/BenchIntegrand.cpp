// Times the integrand on the points of a file, on one thread: what Python's process_batch is held against.

#include <chrono>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <limits>

#include "Bridge/HardProcessJson/HardProcessKeys.h"
#include "Core/Base/Error.h"
#include "Core/HardProcess/UserPoints.h"

namespace bt {
namespace {

template <class Work>
double fastestOf(int calls, Work work) {
  double seconds = std::numeric_limits<double>::infinity();
  for (int call = 0; call < calls; ++call) {
    const auto start = std::chrono::steady_clock::now();
    work();
    seconds =
        std::min(seconds, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return seconds;
}

void measure(const std::string& process, const std::string& file, const std::string& level, int calls) {
  HardProcessKeys keys;
  Schema schema;
  keys.describe(schema);
  schema.read(Json::object({{"process", process}}));
  const Integrand integrand{keys.integrand,
                            keys.pdf.grid ? std::make_shared<const Pdf>(*keys.pdf.grid) : nullptr};
  const DensityTables flat{integrand.phaseSpace().flatDensity(integrand.terms())};

  std::vector<double> uniforms(std::filesystem::file_size(file) / sizeof(double));
  std::ifstream{file, std::ios::binary}.read(reinterpret_cast<char*>(uniforms.data()),
                                             static_cast<std::streamsize>(sizeof(double) * uniforms.size()));
  const std::size_t count = uniforms.size() / integrand.dimension();
  std::vector<double> weights(count), squared(count), momenta(count * integrand.phaseSpace().legs() * 4);
  std::vector<int> groups(count);
  const UserPoints points{.count = static_cast<int>(count),
                          .uniforms = uniforms.data(),
                          .weights = weights.data(),
                          .squared = squared.data(),
                          .momenta = momenta.data(),
                          .groups = groups.data()};

  Queue queue{Device{{.backend = "cpu", .instructionSet = level}}};
  PointSums sums;
  const double seconds = fastestOf(calls, [&] { sums = evaluate(queue, integrand, flat, points); });
  std::cout << std::setprecision(17) << R"({"format": 1, "call_s": )" << seconds << R"(, "sum": )" << sums.sum
            << "}\n";
}

}  // namespace
}  // namespace bt

int main(int argc, char** argv) {
  try {
    if (argc != 5) {
      throw bt::InputError{"usage: bench_integrand PROCESS FILE_OF_DOUBLES INSTRUCTION_SET CALLS"};
    }
    bt::measure(argv[1], argv[2], argv[3], std::stoi(argv[4]));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
