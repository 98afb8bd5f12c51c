#pragma once

#include "Bridge/Framework/Batch.h"

namespace bt {

/// For writers of files that state a cross section.
inline void warnIfFiltered(Batch& batch) {
  if (batch.isFiltered() && batch.size() > 0) {
    batch.warn("the file states the cross section before the filters; see 'Cross sections' in formats.md",
               batch.size());
  }
}

}  // namespace bt
