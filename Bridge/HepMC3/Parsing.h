#pragma once

#include "Bridge/HepMC3/EventText.h"
#include "Bridge/HepMC3/Events.h"

namespace bt::hepmc3 {

/// `count` events from the text's event `first` on, in GeV, mm and ns. Throws InputError with file and line.
Events parseEvents(const EventText& text, int first, int count);

}  // namespace bt::hepmc3
