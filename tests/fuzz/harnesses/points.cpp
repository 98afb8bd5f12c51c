// What `bunchtrain me` reads: a process, and a table of its phase-space points if there is one.

#include "Bridge/Csv/PointReader.h"
#include "Core/Process/Process.h"
#include "tests/fuzz/Harness.h"

namespace bt::fuzz::points_input {

BT_HARNESS(points) {
  const std::string_view text = takeUpTo(input);
  if (input.empty()) {
    const Process process = parseProcess(text, 2);
    require(!process.groups.empty(), "a process has a subprocess");
    return;
  }
  std::vector<double> masses;
  for (const int pdgId : parseSubprocess(text)) {
    masses.push_back(pdgId == 6 || pdgId == -6 ? 173 : 0);
  }
  const test::ScratchFolder folder;
  PointReader reader{folder.write("points.csv", std::string{input}), masses};
  while (reader.next()) {
    require(reader.momenta().size() == masses.size(), "a point has all legs");
  }
}

}  // namespace bt::fuzz::points_input
