#pragma once

// The start of an LHE file: J. Alwall et al., hep-ph/0609017, and for version 3 J. Butterworth et al.,
// arXiv:1405.1067.

#include <string>
#include <string_view>

#include "Bridge/Lhe/Records.h"

namespace bt::lhe {

/// The element `header`, with the job unless that is empty.
std::string formatHeader(const Run& run, std::string_view job);
/// The element `init`, which names this program unless `version` is empty.
std::string formatInit(const Run& run, std::string_view version);

/// Takes the weights and the model from text without comments, which need not be well-formed.
/// Throws InputError, which names no place, beyond a limit.
void parseHeader(std::string_view text, Run& run);
/// The same, and then the text's last `init`. Throws InputError with `file` and the line.
Run parseRun(std::string_view text, const std::string& file);

}  // namespace bt::lhe
