#pragma once

#include <memory>

namespace bt::geant4 {

class Shared;

/// Gives this thread's electrons, positrons and photons the process that offloads them.
void addOffloadToThread(std::shared_ptr<Shared> shared);

}  // namespace bt::geant4
