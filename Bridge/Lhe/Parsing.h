#pragma once

#include "Bridge/Lhe/EventText.h"

namespace bt::lhe {

/// The products of `count` events, from the one at `first` on. Throws InputError with file and line.
Products parseEvents(const EventText& text, int first, int count);

}  // namespace bt::lhe
