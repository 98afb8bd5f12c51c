// Builds a GDML geometry, and traces the rays that TraceGeant4.cc has written. It writes in the same form.

#include <ctime>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>

#include "Bridge/Gdml/GdmlFile.h"
#include "Core/Base/Error.h"
#include "Core/Compute/Queue.h"
#include "Core/Geometry/RayTracing.h"

namespace bt {
namespace {

double cpuSeconds() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

std::vector<geo::StraightLine> readRays(const std::string& file) {
  std::ifstream input{file};
  std::vector<geo::StraightLine> rays;
  for (std::string line; std::getline(input, line);) {
    auto& [start, heading] = rays.emplace_back();
    std::istringstream{line} >> start.x >> start.y >> start.z >> heading.x >> heading.y >> heading.z;
  }
  if (rays.empty()) {
    throw InputError(file + ": no rays");
  }
  return rays;
}

void trace(const geo::Geometry& geometry, const std::vector<geo::StraightLine>& rays,
           const std::string& file) {
  const Device device{{.backend = "cpu"}};
  Queue queue{device};
  geo::traceRays(queue, geometry, std::span{rays}.first(1));  // loads the kernel
  const double begun = cpuSeconds();
  const geo::PathLengths paths = geo::traceRays(queue, geometry, rays);
  std::cout << "trace_s=" << cpuSeconds() - begun << '\n';

  std::ofstream output{file};
  output << std::setprecision(17);
  auto inMaterial = paths.lengths.begin();
  for (std::size_t index = 0; index < rays.size(); ++index) {
    const auto& [start, heading] = rays[index];
    for (const double value : {start.x, start.y, start.z, heading.x, heading.y, heading.z}) {
      output << value << '\t';
    }
    output << paths.crossings[index];
    for (const Material& material : geometry.materials()) {
      if (const double distance = *inMaterial++; distance > 0) {
        output << '\t' << material.name << '\t' << distance;
      }
    }
    output << '\n';
  }
}

}  // namespace
}  // namespace bt

int main(int argc, char** argv) {
  if (argc != 2 && argc != 4) {
    std::cerr << "usage: bench_geometry GDML [RAYS OUTPUT]\n";
    return 2;
  }
  try {
    const bt::geo::Geometry geometry{bt::readGdml(argv[1])};
    std::cout << "volumes=" << geometry.host().volumes.size() << " cells=" << geometry.cellCount()
              << " materials=" << geometry.materials().size() << '\n';
    if (argc == 4) {
      bt::trace(geometry, bt::readRays(argv[2]), argv[3]);
    }
  } catch (const bt::Error& error) {
    std::cerr << "bench_geometry: " << error.what() << '\n';
    return 2;
  }
  return 0;
}
