#pragma once

#include "Core/Species/ParticleTable.h"

namespace bt::detail {

/// Throws TableError at the first fault.
void validate(const ParticleTable& table);

}  // namespace bt::detail
