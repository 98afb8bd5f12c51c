#pragma once

#include <string>
#include <vector>

#include "Bridge/Framework/detail/BuiltJob.h"

namespace bt::detail {

/// The resolved job, with the version and its inputs' checksums under the key `provenance`.
Json provenanceOf(const BuiltJob& job);

/// For a job that was given as such a record: in words, each way in which the present differs from it.
std::vector<std::string> changesSinceRecord(const Json& given, const Json& provenance);

/// What decides a job's results for any one event. It leaves out threads, batches, backend, event range and
/// output paths, and has checksums in place of input paths.
Json identityOf(const BuiltJob& job, const Json& provenance);

/// "key: this against that" for the first key that differs; empty if none does.
std::string firstDifference(const Json& one, const Json& other, const std::string& path = "");

}  // namespace bt::detail
