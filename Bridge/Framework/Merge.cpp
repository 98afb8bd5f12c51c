#include "Bridge/Framework/Merge.h"

#include <algorithm>
#include <tuple>

#include "Bridge/Framework/Version.h"
#include "Bridge/Framework/detail/Launcher.h"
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

/// If all are shards, none may be missing, not even the first or last.
void refuseMissingShards(const std::vector<ShardOutput>& outputs) {
  std::set<std::uint64_t> counts, present;
  std::vector<Shard> shards;
  for (const ShardOutput& output : outputs) {
    const Json* text = output.manifest.provenance.find("shard");
    if (text == nullptr) {
      return;
    }
    shards.push_back(Shard::parse(text->asString()));
    counts.insert(shards.back().count);
    present.insert(shards.back().index);
  }
  if (counts.size() > 1) {
    if (const Shard& first = shards.front(); first.index > 0) {
      throw InputError(concat("cannot merge: missing shards: those before ", first.index, "/", first.count));
    }
    if (const Shard& last = shards.back(); last.index + 1 < last.count) {
      throw InputError(concat("cannot merge: missing shards: those after ", last.index, "/", last.count));
    }
    return;
  }
  const std::uint64_t count = *counts.begin();
  if (present.size() == count) {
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

/// Beside the identity, which a resumed job must keep too, shards agree in what a resumed job may change.
std::string differenceOf(const detail::Manifest& one, const detail::Manifest& other) {
  const bool shards = one.provenance.find("shard") != nullptr && other.provenance.find("shard") != nullptr;
  const auto compared = [shards](const detail::Manifest& manifest) {
    Json keys = manifest.identity;
    for (const std::string_view key : {"max_failed_events", "events", "first_event"}) {
      const Json* value = manifest.provenance.find(key);
      if (value != nullptr && (shards || key == "max_failed_events")) {
        keys[key] = *value;
      }
    }
    return keys;
  };
  return detail::firstDifference(compared(one), compared(other));
}

/// A folder that ranks have written to stands for their folders, unless it holds a job of its own.
std::vector<std::string> shardFolders(const std::string& folder, const std::string& out) {
  std::error_code missing;
  const bool ownJob = fs::exists(detail::OutputFolder::finalManifest(folder), missing) &&
                      !fs::equivalent(folder, out, missing);
  const std::vector<std::string> ranks = detail::foldersOfRanks(folder);
  return ownJob || ranks.empty() ? std::vector{folder} : ranks;
}

void refuseMismatches(const std::vector<ShardOutput>& outputs) {
  for (std::size_t index = 1; index < outputs.size(); ++index) {
    const ShardOutput& one = outputs[index - 1];
    const ShardOutput& next = outputs[index];
    const std::string both = concat("cannot merge ", one.folder, " and ", next.folder, ": ");
    const std::string difference = differenceOf(one.manifest, next.manifest);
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

/// A finished job has a part for each writer, even without events.
void refuseMissingParts(const ShardOutput& output, const detail::Graph& graph) {
  for (const detail::Node& node : graph.nodes) {
    const auto parts = output.manifest.parts.find(node.label());
    if (node.kind == ModuleKind::writer && (parts == output.manifest.parts.end() || parts->second.empty())) {
      throw InputError(
          concat(output.folder, ": its manifest names no file of the writer '", node.label(), "'"));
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
  for (const std::string& given : folders) {
    for (const std::string& folder : shardFolders(given, out)) {
      outputs.push_back(readShard(folder, out));
    }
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
      refuseMissingParts(shard, job.graph());
      totals.add(job.graph(), {job.graph(), shard.manifest.totals});
    }
    detail::Output output{job, out, detail::Output::UserPaths::movedIntoFolder};
    output.start(std::move(merged));
    summary = output.finish(totals);
  });
  return summary;
}

}  // namespace bt
