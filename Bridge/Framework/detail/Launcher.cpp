#include "Bridge/Framework/detail/Launcher.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "Core/Base/Error.h"

namespace bt::detail {
namespace {

namespace fs = std::filesystem;

struct RankVariables {
  const char* rank;
  const char* size;
};

// Slurm comes last: the ranks of an mpirun inside an allocation inherit its variables.
constexpr RankVariables launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},  // Open MPI
    {"PMI_RANK", "PMI_SIZE"},                          // Hydra: MPICH, Intel MPI
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
    {"SLURM_PROCID", "SLURM_NTASKS"},
};

std::string folderNameOf(const JobConfig& config) {
  const Shard shard = Shard::parse(config.settings().shard.value_or(""));
  return concat("shard-", shard.index, "-of-", shard.count);
}

}  // namespace

std::string shardOfThisRank() {
  for (const RankVariables& names : launchers) {
    const char* rank = std::getenv(names.rank);  // NOLINT(concurrency-mt-unsafe): we never set variables
    const char* size = std::getenv(names.size);  // NOLINT(concurrency-mt-unsafe)
    if (rank != nullptr && size != nullptr) {
      try {
        const Shard shard = Shard::parse(concat(rank, "/", size));
        return concat(shard.index, "/", shard.count);
      } catch (const InputError& error) {
        throw InputError(concat(error.what(), ", which ", names.rank, " and ", names.size, " give"));
      }
    }
  }
  throw InputError(
      "shard: 'auto' needs a process started by mpirun or srun, but none of OMPI_COMM_WORLD_RANK, PMI_RANK "
      "and SLURM_PROCID is set, with its count; give I/N");
}

bool hasAutomaticShard(const JobConfig& config) {
  const Json* given = config.given().find("shard");
  return given != nullptr && *given == Json{"auto"};
}

std::string folderOfThisRank(const JobConfig& config, const std::string& out) {
  return out.empty() || !hasAutomaticShard(config) ? out : (fs::path{out} / folderNameOf(config)).string();
}

bool isFolderOfItsShard(const JobConfig& config, const std::string& folder) {
  return config.settings().shard.has_value() && fs::path{folder}.filename() == folderNameOf(config);
}

std::vector<std::string> foldersOfRanks(const std::string& folder) {
  std::vector<std::string> folders;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator{folder, unreadable}) {
    const std::string name = entry.path().filename();
    if (name.starts_with("shard-") && name.find("-of-") != std::string::npos &&
        entry.is_directory(unreadable)) {
      folders.push_back(entry.path());
    }
  }
  std::ranges::sort(folders);
  return folders;
}

}  // namespace bt::detail
