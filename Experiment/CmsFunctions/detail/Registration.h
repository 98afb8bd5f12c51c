#pragma once

#include "Core/Base/Catalog.h"

namespace bt::cms {

void addCleaners(Catalogs& catalogs);
void addPartitioners(Catalogs& catalogs);

}  // namespace bt::cms
