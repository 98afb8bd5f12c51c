#include "Bridge/Framework/Merge.h"

#include <algorithm>
#include <tuple>

#include "Bridge/Framework/Version.h"
#include "Bridge/Framework/detail/Output.h"
#include "Bridge/Framework/detail/Provenance.h"

namespace bt {
namespace {

namespace fs = std::filesystem;

struct ShardOutput {
  std::string folder;
  detail::Manifest manifest;
};

ShardOutput readShard(const std::string& folder, const std::string& out) {
  std::error_code missing;
  const fs::path file = detail::OutputFolder::finalManifest(folder);
  if (!fs::exists(file, missing)) {
    throw InputError(
        concat(folder, ": no finished job is here; if one was killed, run it again with --resume"));
  }
  if (fs::equivalent(folder, out, missing)) {
    throw InputError(concat(out, ": the merged output needs a folder other than the shards'"));
  }
  detail::Manifest manifest = detail::Manifest::read(file, fs::absolute(folder));
  if (!manifest.pipe.empty()) {
    throw InputError(concat("cannot merge ", folder, ": its events passed through the pipe ", manifest.pipe));
  }
  if (manifest.nextEvent != manifest.planned.end) {
    throw InputError(concat(folder, ": the job stopped after ", manifest.nextEvent - manifest.planned.first,
                            manifest.planned.isOpen() ? "" : concat(" of ", manifest.planned.size()),
                            " events; run it again with --resume"));
  }
  if (const Json& made = manifest.identity.at("version"); made.asString() != version()) {
    made.fail(concat("version ", made.asString(), " wrote this, and this is ", version()));
  }
  manifest.checkParts();
  return {folder, std::move(manifest)};
}

/// If all are shards of one division, none may be missing, not even the first or last.
void refuseMissingShards(const std::vector<ShardOutput>& outputs) {
  std::set<std::uint64_t> counts, present;
  for (const ShardOutput& output : outputs) {
    const Json* text = output.manifest.provenance.find("shard");
    if (text == nullptr) {
      return;
    }
    const Shard shard = Shard::parse(text->asString());
    counts.insert(shard.count);
    present.insert(shard.index);
  }
  const std::uint64_t count = *counts.begin();
  if (counts.size() > 1 || present.size() == count) {
    return;
  }
  constexpr int mostNamed = 20;
  std::string names;
  int named = 0;
  for (std::uint64_t index = 0; index < count && named <= mostNamed; ++index) {
    if (!present.contains(index)) {
      names += ++named > mostNamed ? " ..." : concat(" ", index, "/", count);
    }
  }
  throw InputError(concat("cannot merge: missing shards:", names));
}

void refuseMismatches(const std::vector<ShardOutput>& outputs) {
  for (std::size_t index = 1; index < outputs.size(); ++index) {
    const ShardOutput& one = outputs[index - 1];
    const ShardOutput& next = outputs[index];
    const std::string both = concat("cannot merge ", one.folder, " and ", next.folder, ": ");
    const std::string difference = detail::firstDifference(one.manifest.identity, next.manifest.identity);
    if (!difference.empty()) {
      throw InputError(concat(both, "their jobs differ (", difference, ")"));
    }
    if (next.manifest.planned.first < one.manifest.planned.end) {
      throw InputError(concat(both, "they overlap from event ", next.manifest.planned.first, " on"));
    }
  }
  refuseMissingShards(outputs);
  for (std::size_t index = 1; index < outputs.size(); ++index) {
    const std::uint64_t end = outputs[index - 1].manifest.planned.end;
    if (const std::uint64_t first = outputs[index].manifest.planned.first; first > end) {
      throw InputError(concat("cannot merge ", outputs[index - 1].folder, " and ", outputs[index].folder,
                              ": events ", end, " to ", first - 1, " are missing between them"));
    }
  }
}

detail::Manifest joinManifests(const std::vector<ShardOutput>& outputs) {
  detail::Manifest all = outputs.front().manifest;
  all.planned.end = outputs.back().manifest.planned.end;
  all.provenance.erase("shard");
  all.provenance["first_event"] = all.planned.first;
  all.provenance["events"] = all.planned.size();
  for (const ShardOutput& output : std::span{outputs}.subspan(1)) {
    for (const auto& [label, parts] : output.manifest.parts) {
      all.parts[label].insert(all.parts[label].end(), parts.begin(), parts.end());
    }
  }
  return all;
}

}  // namespace

Json mergeOutputs(const std::vector<std::string>& folders, const std::string& out,
                  const Additions& additions) {
  if (folders.empty() || out.empty()) {
    throw InputError("merging needs the shards' folders and an output folder (--out)");
  }
  std::vector<ShardOutput> outputs;
  outputs.reserve(folders.size());
  for (const std::string& folder : folders) {
    outputs.push_back(readShard(folder, out));
  }
  std::ranges::sort(outputs, {}, [](const ShardOutput& output) {
    return std::tuple{output.manifest.planned.first, output.manifest.planned.end};
  });
  refuseMismatches(outputs);

  detail::Manifest merged = joinManifests(outputs);
  // The machine that merges need not be like those that ran the shards.
  Json here = merged.provenance;
  here.patch(Json::object({{"backend", "cpu"}, {"instruction_set", "auto"}, {"threads", {}}}));
  detail::BuiltJob job{JobConfig{here, additions}};
  Json summary;
  job.threads().execute([&] {
    detail::Totals totals{job.graph()};
    for (const ShardOutput& shard : outputs) {
      totals.add(job.graph(), {job.graph(), shard.manifest.totals});
    }
    detail::Output output{job, out, detail::Output::UserPaths::movedIntoFolder};
    output.start(std::move(merged));
    summary = output.finish(totals);
  });
  return summary;
}

}  // namespace bt
