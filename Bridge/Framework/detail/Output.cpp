#include "Bridge/Framework/detail/Output.h"

#include <algorithm>

#include "Bridge/Framework/detail/Launcher.h"
#include "Bridge/Framework/detail/Provenance.h"

namespace bt::detail {

namespace fs = std::filesystem;

Output::Output(BuiltJob& job, const std::string& folder, UserPaths userPaths) : job_{job}, folder_{folder} {
  if (isFolderOfItsShard(job.config(), folder)) {
    userPaths = UserPaths::movedIntoFolder;  // or all shards would write the same file
  }
  if (folder_.exists()) {
    refuseForeignFiles();
    for (const char* name : {"config.json", "manifest.json", "summary.json"}) {
      claim(folder_.path() / name);
    }
  }
  for (const int index : job.graph().order) {
    const Node& node = job.graph().nodes[index];
    if (node.kind != ModuleKind::writer) {
      continue;
    }
    fs::path target = node.as<Writer>().fileName();
    if (target.is_relative() && !folder_.exists()) {
      droppedFiles_.push_back(target);
      continue;
    }
    if (!folder_.exists() && hasAutomaticShard(job.config())) {
      throw InputError(concat(target.string(), ": every rank would write this file; give --out"));
    }
    target =
        folder_.path() / (target.is_absolute() && userPaths != UserPaths::kept ? target.filename() : target);
    const bool piped =
        node.asIf<StreamWriter>() != nullptr && userPaths == UserPaths::kept && isStream(target);
    claim(target, piped);
    streams_.push_back({index, target, {}, nullptr, piped});
  }
}

/// These names are common enough for the folder to hold a user's own files under them.
void Output::refuseForeignFiles() const {
  for (const auto& [name, ourKey] :
       {std::pair{"config.json", "\"provenance\""}, {"manifest.json", "\"next_event\""}}) {
    const fs::path file = folder_.path() / name;
    if (fs::is_regular_file(file) &&
        readFile(file, std::size_t{256} << 20).find(ourKey) == std::string::npos) {
      throw InputError(concat(
          file.string(), ": no job wrote this file, and it would be replaced; choose another output folder"));
    }
  }
}

void Output::claim(const fs::path& target, bool piped) {
  std::error_code missing;
  const auto isSame = [&](const fs::path& other) {
    return other == target || fs::equivalent(other, target, missing);
  };
  if (std::ranges::any_of(job_.config().inputFiles(), isSame)) {
    throw InputError(concat(target.string(), ": the job would overwrite this input of its own"));
  }
  if (std::ranges::any_of(targets_, isSame)) {
    throw InputError(concat(target.string(), ": the job would write this file twice"));
  }
  if (!piped) {
    folder_.checkTarget(target);
  }
  targets_.push_back(target);
}

std::string Output::pipeOfEvents() const {
  if (const Node* source = job_.streamSource();
      source != nullptr && isStream(source->as<StreamSource>().fileName())) {
    return source->as<StreamSource>().fileName();
  }
  const auto piped = std::ranges::find(streams_, true, &Stream::piped);
  return piped != streams_.end() ? piped->target.string() : "";
}

void Output::start(Manifest manifest) {
  manifest_ = std::move(manifest);
}

Totals Output::resume() {
  std::string difference;
  for (Manifest& earlier : folder_.manifests()) {
    difference = earlier.pipe.empty() ? firstDifference(earlier.identity, manifest_.identity)
                                      : concat("one whose events passed through the pipe ", earlier.pipe);
    if (difference.empty() &&
        (earlier.planned.first != manifest_.planned.first || earlier.nextEvent > manifest_.planned.end)) {
      difference =
          concat(earlier.nextEvent - earlier.planned.first, " events done from event ", earlier.planned.first,
                 " against ", manifest_.planned.isOpen() ? "all" : concat(manifest_.planned.size()),
                 " wanted from event ", manifest_.planned.first);
    }
    if (difference.empty()) {
      for (const auto& entry : earlier.parts) {
        const auto wroteIt = [&](const Node& node) { return node.label() == entry.first; };
        if (std::ranges::none_of(job_.graph().nodes, wroteIt)) {
          throw InputError(concat(folder_.path().string(), ": its manifest has files of '",
                                  entry.first.substr(0, 100), "', which is no module of the job"));
        }
      }
      earlier.checkParts();
      folder_.adoptParts(earlier);
      manifest_.parts = earlier.parts;
      committedEvents_ = earlier.nextEvent - earlier.planned.first;
      return {job_.graph(), earlier.totals};
    }
  }
  if (!difference.empty()) {
    throw InputError(
        concat(folder_.path().string(), ": cannot resume, since it holds another job (", difference, ")"));
  }
  return Totals{job_.graph()};
}

/// After a full disk, the question is what is left.
template <class Work>
void Output::sayingWhatLasts(Work work) const {
  try {
    work();
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error& error) {
    if (committedEvents_ == 0 || !manifest_.pipe.empty()) {
      throw;
    }
    throw Error(concat(error.what(), "; ", committedEvents_, " events are safe, add --resume to go on"));
  }
}

/// Charges the work to the writer, and names the writer in any exception.
template <class Work>
void Output::asWriter(const Stream& stream, Work work) {
  const Node& node = job_.graph().nodes[stream.node];
  const auto explain = [&](const std::exception& error) {
    return concat("module '", node.label(), "' failed to write ", stream.target.string(), ": ", error.what());
  };
  try {
    const Charge charge{job_.threads(), &node.executor.account()};
    work(node.as<Writer>(), manifest_.parts[node.label()]);
  } catch (const InputError& error) {
    throw InputError(explain(error));
  } catch (const std::exception& error) {
    throw Error(explain(error));
  }
}

void Output::openPipes(const IsCancelled& cancelled) {
  for (Stream& stream : streams_) {
    if (stream.piped) {
      asWriter(stream, [&](const Writer& /*writer*/, const std::vector<Part>& /*parts*/) {
        const auto& writer = job_.graph().nodes[stream.node].as<StreamWriter>();
        stream.open = writer.openStream(stream.target, manifest_.provenance.dumpIndented(), cancelled);
      });
    }
  }
}

void Output::encode(BatchRun& batch) const {
  for (const Stream& stream : streams_) {
    if (job_.graph().nodes[stream.node].asIf<StreamWriter>() != nullptr) {
      batch.encode(stream.node);
    }
  }
}

void Output::write(BatchRun& batch) {
  for (Stream& stream : streams_) {
    if (batch.reaches(stream.node)) {
      sayingWhatLasts([&] { write(stream, batch); });
    }
  }
}

void Output::write(Stream& stream, BatchRun& batch) {
  asWriter(stream, [&](const Writer& writer, const std::vector<Part>& /*parts*/) {
    if (!stream.open) {
      stream.openPath = folder_.newPart(job_.graph().nodes[stream.node].label());
      stream.open = writer.openPart(stream.openPath);
    }
    const auto inEvents = [range = batch.events()] {
      return range.size() == 0 ? "" : concat(" (in events ", range.first, " to ", range.end - 1, ")");
    };
    try {
      batch.write(stream.node, *stream.open);
    } catch (const InputError& error) {
      throw InputError(error.what() + inEvents());
    } catch (const std::exception& error) {
      throw Error(error.what() + inEvents());
    }
  });
}

void Output::closePart(Stream& stream) {
  if (!stream.open || stream.piped) {
    return;
  }
  asWriter(stream, [&](const Writer& /*writer*/, std::vector<Part>& parts) {
    stream.open->close();
    stream.open.reset();
    if (folder_.exists()) {
      syncToDisk(stream.openPath);
    }
    parts.push_back({stream.openPath, fs::file_size(stream.openPath)});
  });
}

void Output::commit(const Totals& totals) {
  if (!folder_.exists()) {
    return;
  }
  sayingWhatLasts([&] {
    for (Stream& stream : streams_) {
      closePart(stream);
    }
    manifest_.nextEvent = manifest_.planned.first + totals.events;
    manifest_.totals = totals.save(job_.graph());
    folder_.commit(manifest_);
  });
  committedEvents_ = totals.events;
}

void Output::join(Stream& stream) {
  if (stream.piped) {
    asWriter(stream,
             [&](const Writer& /*writer*/, const std::vector<Part>& /*parts*/) { stream.open->close(); });
    return;
  }
  if (!stream.open && manifest_.parts[job_.graph().nodes[stream.node].label()].empty()) {
    BatchRun noEvents{job_, {}};
    write(stream, noEvents);
  }
  closePart(stream);
  asWriter(stream, [&](const Writer& writer, std::vector<Part>& parts) {
    std::vector<std::string> paths;
    paths.reserve(parts.size());
    for (const Part& part : parts) {
      paths.push_back(part.path);
    }
    const fs::path file = folder_.stage(stream.target);
    writer.join(paths, file, manifest_.provenance.dumpIndented());
    // A file outside the folder may be moved or overwritten by another shard, so its parts are kept.
    if (stream.target.parent_path() == folder_.path()) {
      parts = {{stream.target, fs::file_size(file)}};
    }
  });
}

void Output::stageReports(const Summary& summary, const Totals& totals) {
  const auto stage = [&](const std::string& name, const std::string& text) {
    writeFile(folder_.stage(folder_.path() / name), text);
  };
  for (const auto& [name, text] : summary.files) {
    claim(folder_.path() / name);
    stage(name, text);
  }
  manifest_.nextEvent = manifest_.planned.first + totals.events;
  manifest_.totals = totals.save(job_.graph());
  stage("config.json", manifest_.provenance.dumpIndented() + "\n");
  stage("manifest.json", manifest_.text(folder_.path()));
  stage("summary.json", summary.json.dumpIndented() + "\n");
}

Json Output::finish(const Totals& totals) {
  const Summary summary = summarise(job_, totals, manifest_.planned);
  sayingWhatLasts([&] {
    for (Stream& stream : streams_) {
      join(stream);
    }
    if (folder_.exists()) {
      stageReports(summary, totals);
    }
    folder_.publish();
  });
  return summary.json;
}

}  // namespace bt::detail
