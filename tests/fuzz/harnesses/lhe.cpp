// Les Houches event files, read and written again.

#include "Bridge/Lhe/EventReader.h"
#include "Bridge/Lhe/Parsing.h"
#include "tests/fuzz/HardEvents.h"
#include "tests/fuzz/Harness.h"

namespace bt::fuzz::lhe_input {

BT_HARNESS(lhe) {
  const test::ScratchFolder folder;
  lhe::EventReader reader{folder.write("events", std::string{input})};
  for (lhe::EventText text; !(text = reader.read(2, 1 << 20)).events.empty();) {
    useHardEvents(lhe::parseEvents(text, 0, static_cast<int>(text.events.size())));
  }
}

}  // namespace bt::fuzz::lhe_input
