#pragma once

#include <string>
#include <vector>

#include "Bridge/Framework/JobConfig.h"

namespace bt {

/// Joins the output folders of a job's shards, or of adjacent ranges of its events, into the folder `out`,
/// and returns the summary. Throws InputError for overlaps, gaps, unfinished shards and different jobs.
/// It builds the job's modules, so their plugins and input files have to be there.
Json mergeOutputs(const std::vector<std::string>& folders, const std::string& out,
                  const Additions& additions = {});

}  // namespace bt
