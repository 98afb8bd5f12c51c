#pragma once

#include <cstddef>
#include <span>

namespace bt::python {

/// Takes these bytes out of every core's cache, where the processor can do that quickly. No value changes.
/// To overwrite what another core has read can take five times as long as to overwrite what none holds.
void evictFromCaches(std::span<const std::byte> bytes);

}  // namespace bt::python
