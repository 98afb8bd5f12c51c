#pragma once

#include <string>

#include "Bridge/Lhe/FromProducts.h"

namespace bt::lhe {

struct FormattedEvents {
  std::string text;  ///< the elements `event` of an LHE file
  std::int64_t bosonsLeftOut = 0;
};

/// Throws InputError, with the event's number.
FormattedEvents formatEvents(const ProductView& products);

}  // namespace bt::lhe
