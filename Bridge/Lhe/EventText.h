#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "Bridge/Lhe/ToProducts.h"

namespace bt::lhe {

/// Consecutive events of a file, not yet parsed.
struct EventText {
  struct Place {
    std::size_t begin, end;  ///< in `text`, from the opening tag up to the closing one
    std::int64_t line;       ///< of the opening tag in the file, from 1
    bool sharesTrial;        ///< with the event before it, in an `eventgroup`
  };

  std::string file;
  std::shared_ptr<const Sample> sample;
  std::string text;  ///< without comments, but with their line breaks
  std::vector<Place> events;
};

}  // namespace bt::lhe
