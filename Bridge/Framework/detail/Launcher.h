#pragma once

// "shard": "auto", for the processes that mpirun or srun starts with one command line.

#include <string>
#include <vector>

#include "Bridge/Framework/JobConfig.h"

namespace bt::detail {

/// This process's rank as "I/N". Throws InputError if no launcher started it.
std::string shardOfThisRank();

bool hasAutomaticShard(const JobConfig& config);

/// `out`, or with an automatic shard its subfolder shard-I-of-N.
std::string folderOfThisRank(const JobConfig& config, const std::string& out);

/// Whether `folder` is named shard-I-of-N after the job's shard. Such shards run at once from one job.
bool isFolderOfItsShard(const JobConfig& config, const std::string& folder);

/// The subfolders that ranks have made in `folder`.
std::vector<std::string> foldersOfRanks(const std::string& folder);

}  // namespace bt::detail
