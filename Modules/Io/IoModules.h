#pragma once

#include "Bridge/Framework/Plugin.h"

namespace bt {

void addCaloHitCsvWriter(Registry& registry);
void addHdf5Source(Registry& registry);
void addHdf5Writer(Registry& registry);
void addHepMC3Source(Registry& registry);
void addHepMC3Writer(Registry& registry);
void addLheModules(Registry& registry);
void addLheh5Modules(Registry& registry);
void addMkFitSource(Registry& registry);
void addMkFitWriter(Registry& registry);
void addTrackCsvWriter(Registry& registry);

}  // namespace bt
