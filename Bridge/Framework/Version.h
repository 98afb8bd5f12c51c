#pragma once

namespace bt {

/// Such as "0.1.0".
const char* version();

}  // namespace bt
