#pragma once

#include "Bridge/Lhe/Records.h"

namespace bt::lhe::detail {

/// Takes out a W or Z that would make Pythia 8 break the conservation of momentum, and tells whether it did.
///
/// Pythia gives a mass to a massless outgoing charm or bottom. Without an outgoing colour partner, it may
/// take the recoil from one of the boson's leptons, and leave the boson as it was.
bool leaveOutBoson(Event& event);

}  // namespace bt::lhe::detail
