#pragma once

#include "Bridge/Framework/Json.h"

namespace bt::detail {

/// Rewrites a file in one of the layouts that CMS used from 2021 to January 2023. Anything else stays as it
/// is. Values keep their positions.
Json withCurrentKeys(Json file);

}  // namespace bt::detail
