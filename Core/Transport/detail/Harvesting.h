#pragma once

#include "Core/Transport/Transport.h"
#include "Core/Transport/detail/Loop.h"

namespace bt::transport {

/// Puts the records in a fixed order, and turns integers back into energies and positions.
Showers productsOf(Harvest harvest, const Tables& tables, std::span<const int> particleOffsets,
                   std::span<const double> weights);

}  // namespace bt::transport
