#pragma once

#include <map>
#include <string>

#include "Bridge/Framework/detail/Totals.h"

namespace bt::detail {

struct Summary {
  Json json;                                 ///< the contents of summary.json
  std::map<std::string, std::string> files;  ///< the analysers', by name
};

/// `planned` is the range of events that the job was asked for.
Summary summarise(const BuiltJob& job, const Totals& totals, EventRange planned);

}  // namespace bt::detail
