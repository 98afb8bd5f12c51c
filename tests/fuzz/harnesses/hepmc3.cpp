// HepMC3 ASCII, read and written again.

#include "Bridge/HepMC3/EventReader.h"
#include "Bridge/HepMC3/Formatting.h"
#include "Bridge/HepMC3/Parsing.h"
#include "tests/fuzz/Products.h"

namespace bt::fuzz::hepmc3_input {

BT_HARNESS(hepmc3) {
  const test::ScratchFolder folder;
  hepmc3::EventReader reader{folder.write("events", std::string{input})};
  for (hepmc3::EventText text; !(text = reader.read(2, 1 << 20)).events.empty();) {
    const hepmc3::Events events = hepmc3::parseEvents(text, 0, static_cast<int>(text.events.size()));
    requireSound(events.particles);
    requireSound(events.info);
    requireRowsOf(events.particles, events.particles, events.particles.parent);
    requireRowsOf(events.particles, events.particles, events.particles.endVertex);
    hepmc3::formatEvents(events.numbers, events.particles, &events.info);
  }
}

}  // namespace bt::fuzz::hepmc3_input
