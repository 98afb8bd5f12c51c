#pragma once

// HepMC3's ASCII format, version 3: A. Buckley et al., Comput. Phys. Commun. 260 (2021) 107310.

#include <string_view>

#include "Core/Base/Units.h"

namespace bt::hepmc3::detail {

inline constexpr std::string_view versionLine = "HepMC::Version 3.03.01";
inline constexpr std::string_view startLine = "HepMC::Asciiv3-START_EVENT_LISTING";
inline constexpr std::string_view endLine = "HepMC::Asciiv3-END_EVENT_LISTING";

inline constexpr std::size_t mostWeights = 10'000;

/// An attribute of ours, for event numbers beyond the 32 bits of the E line.
inline constexpr std::string_view longNumberAttribute = "long_event_number";

}  // namespace bt::hepmc3::detail
