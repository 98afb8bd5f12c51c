#pragma once

#include "Bridge/Framework/Json.h"
#include "Core/TrackSelection/BoostedTrees.h"

namespace bt {

/// Reads a model of track selection in the format of docs/selection.md. Throws InputError with file and line.
BoostedTrees selectionModelFrom(const Json& file);

}  // namespace bt
