#pragma once

#include <memory>

namespace bt::geant4 {

class Shared;

/// Makes the calling thread offload in every run from now on.
void addOffloadToThread(std::shared_ptr<Shared> shared);

}  // namespace bt::geant4
