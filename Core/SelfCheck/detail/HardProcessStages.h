#pragma once

#include "Core/Pdf/PdfGrid.h"
#include "Core/SelfCheck/Stage.h"

namespace bt::detail {

/// Densities and a coupling of roughly the proton's shapes, from formulae.
PdfGrid toyPdfGrid();

/// Tree-level events of a few processes, which between them use every kernel of the generator.
std::vector<Stage> hardProcessStages(int events);

}  // namespace bt::detail
