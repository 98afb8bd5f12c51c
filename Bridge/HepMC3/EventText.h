#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace bt::hepmc3 {

/// The weights that every event of a file has.
struct WeightNames {
  int nominal = 0;                      ///< its place on an event's W line
  std::vector<std::string> variations;  ///< the others, in their order

  bool operator==(const WeightNames&) const = default;
};

/// Consecutive events of a file, not yet parsed.
struct EventText {
  struct Event {
    std::size_t begin, end;  ///< in `text`
    std::int64_t line;       ///< of its E line in the file, from 1
  };

  std::string file;
  WeightNames weights;
  std::string text;  ///< every line ends in \n
  std::vector<Event> events;
};

}  // namespace bt::hepmc3
