#pragma once

#include <string>

#include "Bridge/Lhe/FromProducts.h"

namespace bt::lhe {

/// The elements `event` of an LHE file. Throws InputError, with the event's number.
std::string formatEvents(const ProductView& products);

}  // namespace bt::lhe
