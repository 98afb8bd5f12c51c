#pragma once

#include <span>

#include "Bridge/MkFit/EventReader.h"
#include "Bridge/MkFit/detail/EventView.h"

namespace bt::mkfit::detail {

/// Turns stored records into products.
Events decode(std::span<const EventView> events, int version);

}  // namespace bt::mkfit::detail
