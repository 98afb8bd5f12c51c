#pragma once

#include "Bridge/Lhapdf/detail/Metadata.h"
#include "Core/Pdf/PdfGrid.h"

namespace bt::detail::lhapdf {

/// The coupling that the keys describe. What they leave out has the default of LHAPDF's lhapdf.conf.
std::variant<AlphaSTable, AlphaSSeries> readAlphaS(const Metadata& keys);

}  // namespace bt::detail::lhapdf
