#pragma once

#include "Bridge/TrackML/EventReader.h"

namespace bt::trackml::detail {

/// Adds what the particles and truth files hold to an event that has its hits.
void readTruth(const EventFiles& files, Event& event);

}  // namespace bt::trackml::detail
