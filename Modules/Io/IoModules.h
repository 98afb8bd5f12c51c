#pragma once

#include "Bridge/Framework/Plugin.h"

namespace bt {

void addMkFitSource(Registry& registry);
void addMkFitWriter(Registry& registry);
void addTrackCsvWriter(Registry& registry);

}  // namespace bt
