#pragma once

#include <string>

#include "Bridge/Framework/Json.h"
#include "Core/HardProcess/Adaptation.h"

namespace bt {

/// Throws InputError if not, so that no adaptation is done in vain.
void checkStateCanBeSaved(const std::string& path);

/// `settings` holds all that the state depends on. The file appears only when whole.
void saveAdaptedState(const std::string& path, const AdaptedState& state, const Json& settings);

/// Throws InputError if the file is damaged, or was saved with other settings.
AdaptedState loadAdaptedState(const std::string& path, const Json& settings);

}  // namespace bt
