#pragma once

#include <string>

namespace bt::detail {

/// Text such as "0.7 mm", or a bare number, in that unit. Throws InputError with the cause.
double parseQuantity(const std::string& text, const std::string& unit);

}  // namespace bt::detail
