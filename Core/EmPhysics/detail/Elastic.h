#pragma once

// The tables and constants of multiple scattering.

#include "Core/EmPhysics/detail/Layout.h"
#include "Core/EmPhysics/detail/Medium.h"

namespace bt::em::detail {

/// The first transport mean free path in Urban's model.
double transportLength(const Medium& medium, double energy, bool positron);

/// The factor by which a positron's path counts in Urban's width.
double positronWidthFactor(const Medium& medium, double energy);

/// Fills all but `loss` and `core.inverseFirstRange`.
LeptonConstants scatteringConstants(const Medium& medium, double electronThreshold, bool positron);

}  // namespace bt::em::detail
