#pragma once

#include "Bridge/Lhapdf/detail/Lines.h"
#include "Core/Pdf/PdfGrid.h"

namespace bt::detail::lhapdf {

/// Reads the blocks after a member's header into the grid's knots and values. Returns the PDG codes of all
/// columns, also of those that the grid has no row for.
std::vector<int> readBlocks(Lines& lines, PdfGrid& grid);

}  // namespace bt::detail::lhapdf
