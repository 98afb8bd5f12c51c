#pragma once

// "shard": "auto", for the processes that mpirun or srun starts with one command line.

#include <string>
#include <vector>

#include "Bridge/Framework/JobConfig.h"

namespace bt::detail {

/// This process's rank as "I/N". Throws InputError if no launcher started it.
std::string shardOfThisRank();

/// `out`, or with an automatic shard its subfolder shard-I-of-N.
std::string folderOfThisRank(const JobConfig& config, const std::string& out);

/// The subfolders that ranks have made in `folder`.
std::vector<std::string> foldersOfRanks(const std::string& folder);

}  // namespace bt::detail
