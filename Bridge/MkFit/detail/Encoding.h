#pragma once

#include <cstddef>
#include <vector>

#include "Bridge/MkFit/EventWriter.h"

namespace bt::mkfit::detail {

/// One event of the batch as it is stored. Throws InputError for what the format cannot hold.
std::vector<std::byte> encode(const EventProducts& products, int event, const FileHeader& header);

}  // namespace bt::mkfit::detail
