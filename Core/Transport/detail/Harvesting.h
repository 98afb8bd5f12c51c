#pragma once

#include "Core/Transport/Transport.h"
#include "Core/Transport/detail/Loop.h"

namespace bt::transport {

Showers productsOf(Queue& queue, const Harvest& harvest, const Tables& tables,
                   Span<const int> particleOffsets, std::span<const double> weights);

}  // namespace bt::transport
